import pytest
import torch

from designs import EVERY_DESIGN, assert_alike, fresh, seasoned
from farvox.nets.description import count_weights, reach


@pytest.mark.parametrize(
    ("architecture", "pooling", "weights", "pooled"),
    [
        ("etdnn", "statistics", 6.35e6, 3000),
        ("resnet", "statistics", 2.46e6, 1024),
        ("tdresnet", "statistics", 34.2e6, 4096),
        ("tdresnet", "ghostvlad", 40.5e6, 16384),
    ],
)
def test_sizes_are_the_published_ones(architecture, pooling, weights, pooled):
    with torch.device("meta"):
        built = fresh(architecture, pooling, width=1)
    assert count_weights(built) == pytest.approx(weights, rel=0.02)
    assert (built.pooling.outputs, built.outputs) == (pooled, 512)


def test_the_r_vector_has_wespeakers_size():
    with torch.device("meta"):
        built = fresh("resnet34", width=1, inputs=80)
    assert sum(weights.numel() for weights in built.parameters()) == 6_634_336
    assert (built.pooling.outputs, built.outputs, len(built.top)) == (5120, 256, 0)


@pytest.mark.parametrize(
    ("architecture", "context"), [("etdnn", 23), ("resnet", 23), ("tdresnet", 45), ("resnet34", 225)]
)
def test_an_output_frame_depends_on_its_context_alone(architecture, context):
    network = seasoned(architecture).double()
    frames = torch.randn(1, 257, 43, dtype=torch.float64, requires_grad=True)
    network.frame_layers(frames, None)[:, 128 // network.frame_layers.stride].sum().backward()
    seen = frames.grad[0].any(dim=1).nonzero().flatten().tolist()
    assert seen == list(range(128 - context // 2, 129 + context // 2))
    assert reach(network) == context // 2


@pytest.mark.parametrize(("architecture", "pooling"), EVERY_DESIGN)
@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
def test_short_and_constant_inputs_give_finite_outputs_and_gradients(architecture, pooling, precision):
    built = fresh(architecture, pooling, width=0.0625, inputs=11)
    short = [torch.randn(2, frames, 11) for frames in (1, 8, 9)]
    for features in [*short, torch.zeros(2, 30, 11), torch.ones(2, 30, 11)]:
        for training in (True, False):
            built.train(training).zero_grad()
            with torch.autocast("cpu", torch.bfloat16, enabled=precision == torch.bfloat16):
                output = built.top(built(features))
            (output.float() * torch.randn(output.shape)).sum().backward()
            assert output.isfinite().all()
            assert all(weights.grad.isfinite().all() for weights in built.parameters())


@pytest.mark.parametrize(("architecture", "pooling"), EVERY_DESIGN)
@torch.no_grad()
def test_a_clip_embeds_alike_alone_and_beside_a_longer_one(architecture, pooling):
    lengths = [1, 8, 9, 14, 57, 100, 200]
    built, batch = seasoned(architecture, pooling), torch.randn(len(lengths), 200, 43)
    alone = torch.cat([built(batch[None, row, :length]) for row, length in enumerate(lengths)])
    assert_alike(built(batch, torch.tensor(lengths)), alone)
    assert not torch.allclose(built(batch)[-2], alone[-2], rtol=0, atol=1e-3 * alone.abs().max())


@pytest.mark.parametrize("width", [0.03125, 0.125, 0.1875])
def test_a_narrow_r_vector_trains_on_full_batches(width):
    network = fresh("resnet34", width=width, inputs=40)
    network(torch.randn(8, 50, 40)).square().sum().backward()
    assert all(weights.grad.isfinite().all() for weights in network.parameters())


@pytest.mark.parametrize("architecture", ["resnet", "resnet34", "ecapa"])
def test_a_network_compiles_to_one_graph(architecture):
    network, features = fresh(architecture, width=0.0625, inputs=11), torch.randn(2, 20, 11)
    assert_alike(torch.compile(network, backend="eager", fullgraph=True)(features), network(features))
