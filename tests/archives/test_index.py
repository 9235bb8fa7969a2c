import kaldiio
import numpy as np
import pyarrow as pa
import pytest

from farvox.archives import writer as module
from farvox.archives.index import Entries, gather, write_scp
from farvox.archives.writer import Writer
from farvox.errors import InputError

VALUES = np.random.default_rng(0).normal(size=(12, 7)).astype(np.float32)


def written(path, arrays):
    with Writer(path) as writer:
        for key, values in arrays.items():
            writer.add(key, key, values)
        writer.add_problem(f"bad in {path.stem}", f"bad in {path.stem}", "a.wav: is silent")
        return writer.index()


def test_kaldi_reads_embeddings_from_shards_in_the_sets_order(tmp_path, kaldi, monkeypatch):
    monkeypatch.setattr(module, "WAITING_ENTRIES", 4)
    vectors = {"远" * number + str(number): vector for number, vector in enumerate(VALUES)}
    keys = list(vectors)
    shards = [written(tmp_path / f"{n} .ark", {key: vectors[key] for key in keys[n::2]}) for n in range(2)]
    wanted = keys[:2:-1]
    index = gather(shards, pa.chunked_array([[*wanted, "bad in 0 "]]))
    assert index["problem"].to_pylist() == [None] * 9 + ["a.wav: is silent"]
    np.testing.assert_array_equal(Entries(index).vectors(np.arange(9)), VALUES[:2:-1])

    write_scp(tmp_path / "set.scp", index)
    kaldi("ivector-normalize-length", "--scaleup=false", f"scp:{tmp_path}/set.scp", f"ark:{tmp_path}/out.ark")
    found = dict(kaldiio.load_ark(f"{tmp_path}/out.ark"))
    assert list(found) == wanted
    for key, vector in found.items():
        np.testing.assert_allclose(vector, vectors[key] / np.linalg.norm(vectors[key]), atol=1e-6)


def test_any_run_of_frames_is_read_alone(tmp_path):
    entries = Entries(written(tmp_path / "a.ark", {"a": VALUES[:2], "b": VALUES}))
    assert (entries.frames.tolist(), entries.dimension) == ([2, 12], 7)
    np.testing.assert_array_equal(entries.matrix(1), VALUES)
    np.testing.assert_array_equal(entries.matrix(1, first=9, count=3), VALUES[9:])


def test_new_values_change_the_index_although_the_scp_stays_the_same(tmp_path):
    before, after = (written(tmp_path / "a.ark", {"a": VALUES * scale}) for scale in (1, 2))
    assert before.drop_columns("checksum").equals(after.drop_columns("checksum"))
    assert not before.equals(after)


@pytest.mark.parametrize("values", [VALUES, VALUES[0]], ids=["matrix", "vector"])
def test_an_archive_that_was_cut_short_is_named(tmp_path, values):
    path = tmp_path / "a.ark"
    entries = Entries(written(path, {"a": values}))
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(InputError, match=r"a\.ark: cut short"):
        entries.matrix(0) if values.ndim == 2 else entries.vectors(np.array([0]))


@pytest.mark.parametrize(
    ("arrays", "message"),
    [({}, r"No recording is usable:\s+a\.wav: is silent"), ({"a": VALUES[0], "b": VALUES[0, :3]}, "7, 3")],
    ids=["nothing usable", "two dimensions"],
)
def test_an_index_that_cannot_be_used_says_why(tmp_path, arrays, message):
    with pytest.raises(InputError, match=message):
        Entries(written(tmp_path / "a.ark", arrays))
