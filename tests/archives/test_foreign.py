import pickle
from pathlib import Path

import kaldiio
import numpy as np
import pytest

from farvox.archives import foreign
from farvox.archives.index import Entries
from farvox.errors import InputError

RNG = np.random.default_rng(0)
MATRICES = {key: RNG.normal(size=(rows, 5)).astype("f4") for key, rows in (("007", 30), ("远", 1), ("b", 9))}
VECTORS = {key: matrix[0] for key, matrix in MATRICES.items()}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kaldiio.save_ark("matrices.ark", MATRICES)
    kaldiio.save_ark("vectors.ark", VECTORS)


def assert_read_as(expected, tolerance):
    for name in ("their files.ark", "theirs.scp"):
        found = dict(foreign.read(Path(name)))
        assert list(found) == list(expected)
        for key, values in expected.items():
            assert found[key].shape == values.shape
            np.testing.assert_allclose(found[key], values, rtol=0, atol=tolerance)


@pytest.mark.parametrize(("form", "tolerance"), [("ark", 0), ("ark,t", 1e-5)])
@pytest.mark.parametrize(
    ("program", "source", "expected"),
    [("copy-feats", "matrices.ark", MATRICES), ("copy-vector", "vectors.ark", VECTORS)],
    ids=["matrices", "vectors"],
)
def test_kaldis_binary_and_text_archives_are_read(kaldi, form, tolerance, program, source, expected):
    kaldi(program, f"ark:{source}", f"{form},scp:their files.ark,theirs.scp")
    assert_read_as(expected, tolerance)


@pytest.mark.parametrize("method", [1, 2, 3, 5])
def test_compressed_matrices_are_read_as_kaldi_reads_them(kaldi, method):
    options = ["--compress", f"--compression-method={method}"]
    kaldi("copy-feats", *options, "ark:matrices.ark", "ark,scp:their files.ark,theirs.scp")
    assert b"\0BCM" in Path("their files.ark").read_bytes()
    kaldi("copy-feats", "scp:theirs.scp", "ark:expanded.ark")
    assert_read_as(dict(kaldiio.load_ark("expanded.ark")), 1e-5)


def test_double_precision_is_read():
    doubles = {"matrix": RNG.normal(size=(3, 4)), "vector": RNG.normal(size=4)}
    kaldiio.save_ark("their files.ark", doubles, scp="theirs.scp")
    assert_read_as(doubles, 0)


@pytest.mark.parametrize("location", ["touch ran |", "| touch ran", "-"])
def test_a_command_in_a_script_file_is_refused_and_not_run(location):
    Path("theirs.scp").write_text(f"007 vectors.ark:4\nb {location}\n")
    with pytest.raises(InputError, match=r"theirs\.scp, line 2: .* is a command"):
        list(foreign.read(Path("theirs.scp")))
    assert not Path("ran").exists()


def test_a_command_before_an_offset_is_only_a_files_name():
    Path("theirs.scp").write_text("b touch ran |:0\n")
    with pytest.raises(InputError, match=r"touch ran \|: No such file"):
        list(foreign.read(Path("theirs.scp")))
    assert not Path("ran").exists()


class LeavesAMark:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


@pytest.mark.parametrize("name", ["theirs.ark", "theirs.scp"])
def test_a_pickle_in_an_archive_is_refused_and_not_opened(name):
    Path("theirs.ark").write_bytes(b"b PKL" + pickle.dumps(LeavesAMark()))
    Path("theirs.scp").write_text("b theirs.ark:2\n")
    with pytest.raises(InputError, match=r"theirs\.ark, entry b: is a pickle"):
        list(foreign.read(Path(name)))
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("program", "options", "form"),
    [
        ("copy-vector", [], "ark"),
        ("copy-feats", [], "ark"),
        ("copy-feats", [], "ark,t"),
        ("copy-feats", ["--compress"], "ark"),
    ],
)
def test_an_entry_cut_anywhere_is_an_error(kaldi, program, options, form):
    kaldiio.save_ark("one.ark", {"b": (VECTORS if program == "copy-vector" else MATRICES)["b"]})
    kaldi(program, *options, "ark:one.ark", f"{form}:whole.ark")
    whole = Path("whole.ark").read_bytes().removesuffix(b"\n")
    for length in range(1, len(whole)):
        Path("cut.ark").write_bytes(whole[:length])
        with pytest.raises(InputError, match=r"cut\.ark, entry b"):
            list(foreign.read(Path("cut.ark")))


def test_an_import_copies_what_is_wanted_and_names_what_is_unusable():
    kaldiio.save_ark("more.ark", {"nan": np.full((2, 5), np.nan, "f4"), "empty": np.zeros((0, 0), "f4")})
    sources, wanted = [Path("matrices.ark"), Path("more.ark")], ["b", "nan", "empty", "absent"]
    index = foreign.copy_entries(sources, wanted, Path("copy.ark"), axes=2)
    assert dict(zip(index["id"].to_pylist(), index["problem"].to_pylist(), strict=True)) == {
        "b": None,
        "nan": "more.ark: 'nan' is empty or not finite",
        "empty": "more.ark: 'empty' is empty or not finite",
        "absent": "'absent' is not in matrices.ark, more.ark",
    }
    np.testing.assert_array_equal(Entries(index).matrix(0), MATRICES["b"])


@pytest.mark.parametrize(
    ("sources", "message"),
    [(["matrices.ark"] * 2, "'b' is there twice"), (["vectors.ark"], "'b' is not a matrix")],
)
def test_an_import_that_cannot_be_right_stops(sources, message):
    with pytest.raises(InputError, match=message):
        foreign.copy_entries([Path(name) for name in sources], ["b"], Path("copy.ark"), axes=2)
