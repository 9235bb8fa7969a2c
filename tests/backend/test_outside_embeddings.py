import kaldiio
import numpy as np
import pyarrow as pa
import pytest

from backend.builders import voices
from farvox.archives import vectors as outside
from farvox.archives.index import Entries
from farvox.errors import InputError

VECTORS = voices("说话人", [12] * 10)


@pytest.fixture(autouse=True)
def small_blocks_in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(outside, "BLOCK_BYTES", 1000)
    monkeypatch.chdir(tmp_path)


def imported(folder, source, ids=VECTORS):
    return outside.import_vectors([folder / source], pa.chunked_array([list(ids)]), folder / "copy.ark")


def contents(index):
    entries = Entries(index)
    return dict(zip(entries.table["id"].to_pylist(), entries.vectors(np.arange(len(entries))), strict=True))


@pytest.mark.parametrize("source", ["x.ark", "x.scp"])
@pytest.mark.parametrize("form", ["float", "double", "text", "one double"])
def test_every_form_gives_the_same_vectors_and_only_floats_stay_in_place(tmp_path, source, form):
    doubled = {"double": VECTORS, "one double": list(VECTORS)[70:71]}.get(form, [])
    saved = {key: vector.astype(float) if key in doubled else vector for key, vector in VECTORS.items()}
    kaldiio.save_ark("x.ark", saved, scp="x.scp", text=form == "text")
    wanted = list(VECTORS)[::3]
    np.testing.assert_equal(
        contents(imported(tmp_path, source, wanted)), {key: VECTORS[key] for key in wanted}
    )
    assert ((tmp_path / "copy.ark").stat().st_size == 0) == (form == "float")


def test_a_script_file_decides_which_vector_a_name_gets(tmp_path):
    kaldiio.save_ark("x.ark", {"a": np.float32([1, 2]), "b": np.float32([3, 4])}, scp="x.scp")
    a, b = (line.split()[1] for line in (tmp_path / "x.scp").read_text().splitlines())
    (tmp_path / "x.scp").write_text(f"a {b}\nb {a}\n")
    np.testing.assert_equal(contents(imported(tmp_path, "x.scp", "ab")), {"a": [3, 4], "b": [1, 2]})


def test_the_index_changes_with_the_values(tmp_path):
    checksums = set()
    for vector in ([1, 2], [2, 1], [-1, -2], [1, 2.001]):
        kaldiio.save_ark("x.ark", {"a": np.float32(vector)})
        checksums.add(imported(tmp_path, "x.ark", "a")["checksum"][0].as_py())
    assert len(checksums) == 4


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_vector_that_is_not_finite_is_marked_unusable(tmp_path, value):
    kaldiio.save_ark("x.ark", {"a": np.float32([1, 2]), "b": np.float32([value, 4])})
    fine, problem = imported(tmp_path, "x.ark", "ab")["problem"].to_pylist()
    assert fine is None
    assert "'b' is empty or not finite" in problem


def test_missing_repeated_and_cut_entries_are_named(tmp_path):
    kaldiio.save_ark("x.ark", {"a": np.float32([1, 2])})
    assert "'b' is not in" in imported(tmp_path, "x.ark", "ab")["problem"][1].as_py()
    entry = (tmp_path / "x.ark").read_bytes()
    for content, cause in {
        entry * 2: "'a' is there twice",
        entry[:-4]: "entry a: damaged or cut short",
    }.items():
        (tmp_path / "x.ark").write_bytes(content)
        with pytest.raises(InputError, match=cause):
            imported(tmp_path, "x.ark", "a")
