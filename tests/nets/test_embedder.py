import numpy as np
import pytest
import torch
from torch.nn.functional import cosine_similarity

from designs import EVERY_DESIGN, assert_alike, seasoned
from farvox.nets import embedder
from farvox.nets.buckets import batches
from farvox.nets.convolution import Convolution
from farvox.nets.cpu import int8
from farvox.nets.embedder import Embedder


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    torch.set_num_threads(1)
    monkeypatch.setitem(embedder.BATCH_FRAMES, "cpu", 200)
    monkeypatch.setitem(embedder.CHUNK_FRAMES, "cpu", 160)


def recordings(lengths, inputs=11):
    rng = np.random.default_rng(0)
    return [(key, rng.standard_normal((length, inputs), "f4")) for key, length in enumerate(lengths)]


@pytest.mark.parametrize(("architecture", "pooling"), EVERY_DESIGN)
@torch.no_grad()
def test_batches_and_chunks_give_the_embedding_of_the_whole_recording(architecture, pooling):
    network = seasoned(architecture, pooling, inputs=11)
    given = recordings([1, 8, 9, 33, 35, 57, 160, 161, 320, 555])
    found = dict(Embedder(network, exact=True).embed(given))
    network.double()
    for key, features in given:
        assert_alike(found[key], network(torch.from_numpy(features).double()[None])[0].float())


@pytest.mark.parametrize(
    ("architecture", "width"), [("resnet", 1), ("etdnn", 0.5), ("resnet34", 0.5), ("ecapa", 0.5)]
)
def test_neither_neighbours_nor_workers_change_a_bit(architecture, width):
    network = seasoned(architecture, width=width, inputs=11)
    given = recordings([3, 20, 31, 32, 33, 35, 36] * 2)
    running = Embedder(network)
    together, backwards = dict(running.embed(given)), dict(running.embed(given[::-1], workers=2))
    for key, features in given:
        ((_, alone),) = running.embed([(key, features)])
        np.testing.assert_array_equal(together[key], alone)
        np.testing.assert_array_equal(backwards[key], alone)


def test_a_row_of_a_batch_embeds_alike_however_few_rows_there_are():
    running = Embedder(seasoned("etdnn", width=0.0625, inputs=11))
    for _, features in recordings(range(25, 105, 5)):
        first, *others = dict(running.embed(enumerate([features] * 8))).values()
        np.testing.assert_array_equal(others, [first] * 7)


@pytest.mark.parametrize(("architecture", "context", "passes"), [("etdnn", 11, 1), ("ecapa", 65, 5)])
def test_a_long_recording_is_never_read_whole(architecture, context, passes):
    spans = []

    class Long:
        def __len__(self):
            return 1600

        def __getitem__(self, span):
            spans.append(len(range(1600)[span]))
            return np.ones((spans[-1], 11), np.float32)

    list(Embedder(seasoned(architecture, inputs=11)).embed([("long", Long())]))
    assert (max(spans), len(spans)) == (context + 160 + context, 10 * passes)


@torch.no_grad()
def test_gates_and_attention_see_the_whole_of_a_recording_that_drifts():
    network, ((_, features),) = seasoned("ecapa", inputs=11), recordings([500])
    features += np.linspace(-4, 4, 500, dtype="f4")[:, None]
    ((_, found),) = Embedder(network, exact=True).embed([(0, features)])
    assert_alike(found, network(torch.from_numpy(features)[None])[0], 1e-5)


def test_few_recordings_wait_and_little_is_padding():
    lengths = np.random.default_rng(0).integers(32, 900, 20_000).tolist()
    read = done = most_waiting = padded = 0

    def stream():
        nonlocal read
        for length in lengths:
            read += 1
            yield None, range(length)

    for batch in batches(stream(), 1200):
        most_waiting, done = max(most_waiting, read - done), done + len(batch.members)
        padded += batch.rows * batch.length
    assert done == len(lengths)
    assert most_waiting < 500
    assert padded < 1.03 * sum(lengths)


@pytest.mark.skipif(not int8.suits(Convolution(256, 256, 1)), reason="needs an x86 processor with AVX2")
def test_int8_keeps_the_direction_of_an_embedding():
    network, given = seasoned("resnet", width=1, inputs=11), recordings([120])
    lossy, exact = (dict(Embedder(network, exact=exact).embed(given))[0] for exact in (False, True))
    assert np.abs(lossy - exact).max() > 1e-4 * np.abs(exact).max()
    assert cosine_similarity(torch.from_numpy(lossy), torch.from_numpy(exact), dim=0) > 0.999


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize(("architecture", "pooling"), EVERY_DESIGN)
def test_a_gpu_gives_the_cpus_embeddings(monkeypatch, architecture, pooling):
    monkeypatch.setitem(embedder.BATCH_FRAMES, "cuda", 400)
    monkeypatch.setitem(embedder.CHUNK_FRAMES, "cuda", 400)
    network, given = seasoned(architecture, pooling, inputs=11), recordings([57, 60, 100, 999])
    expected = dict(Embedder(network, exact=True).embed(given))
    for key, found in Embedder(network, torch.device("cuda"), exact=True).embed(given):
        assert_alike(found, expected[key], 1e-3)
    for key, found in Embedder(network, torch.device("cuda")).embed(given):
        assert cosine_similarity(torch.from_numpy(found), torch.from_numpy(expected[key]), dim=0) > 0.999


@pytest.mark.parametrize("pooling", ["ghostvlad", "attentive"])
def test_a_pooling_with_a_softmax_never_gets_int8(pooling):
    network, given = seasoned("etdnn", pooling, width=0.5, inputs=11), recordings([60])
    default, exact = (dict(Embedder(network, exact=exact).embed(given))[0] for exact in (False, True))
    np.testing.assert_array_equal(default, exact)
