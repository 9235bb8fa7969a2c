"""Where a catalogue corpus's trial lists come from."""

import hashlib
from pathlib import Path

import pytest

from farvox.data.provide import provide_file
from farvox.errors import InputError
from farvox.study import loading
from miniatures import serve

CNCELEB_LIST = "eval/lists/trials.lst"


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("disk/wav").mkdir(parents=True)


def data(file, key, **corpus):
    trials = {"pairs": {"corpus": "mine", "file": file, "from": "mine"}}
    corpora = {"mine": {"catalogue": key, **corpus}}
    return loading.load({"corpora": corpora, "trials": trials}, ["a.yaml"]).data


@pytest.mark.parametrize("root", [".", "disk", "disk/wav"])
def test_a_list_near_the_users_copy_is_not_downloaded(root):
    Path("disk/veri_test2.txt").touch()
    found = data("veri_test2.txt", "voxceleb1", root=root).trial_files("pairs")["file"]
    assert Path(found).samefile("disk/veri_test2.txt")


def test_a_list_that_the_copy_lacks_is_sought_at_the_publishers_without_a_checksum():
    study = data("list_test_hard2.txt", "voxceleb1", root="disk")
    source = study.catalogued("mine").list_source("list_test_hard2.txt")

    assert study.trial_files("pairs") == {"file": "<results>/lists/mine/list_test_hard2.txt"}
    assert source["urls"] == ["https://www.robots.ox.ac.uk/~vgg/data/voxceleb/meta/list_test_hard2.txt"]
    assert source["md5"] is None


def test_an_absolute_path_needs_no_root(tmp_path):
    Path("own.txt").touch()
    assert data(str(tmp_path / "own.txt"), "cnceleb1").trial_files("pairs") == {"file": f"{tmp_path}/own.txt"}


def test_a_list_is_held_to_the_users_checksum_and_fetched_once(tmp_path):
    Path("site").mkdir()
    with serve(tmp_path / "site") as server:
        checksums = {"veri_test2.txt": hashlib.md5(b"1 a b\n").hexdigest()}
        study = data("veri_test2.txt", "voxceleb1", root="disk", mirror=server.url, checksums=checksums)
        corpus = study.catalogued("mine")
        path, source = Path(corpus.list_path("veri_test2.txt")), corpus.list_source("veri_test2.txt")

        Path("site/veri_test2.txt").write_text("0 a b\n")
        with pytest.raises(InputError, match="its md5 is"):
            provide_file(path, source["urls"], source["md5"])
        assert not path.exists()

        Path("site/veri_test2.txt").write_text("1 a b\n")
        for _ in range(2):
            provide_file(path, source["urls"], source["md5"])
    assert (path.read_text(), len(server.requests)) == ("1 a b\n", 2)


@pytest.mark.parametrize(
    ("file", "key", "corpus", "cause"),
    [
        (CNCELEB_LIST, "cnceleb1", {"root": "disk"}, f"disk/{CNCELEB_LIST} does not exist"),
        ("eval/trials.lst", "cnceleb1", {}, f"Did you mean '{CNCELEB_LIST}'"),
        ("mine.txt", "voxceleb1", {"root": "disk"}, "disk/mine.txt does not exist"),
        ("test/trials_mic", "himia", {"parts": ["dev"]}, "comes with the part 'test'"),
        (CNCELEB_LIST, "cnceleb1", {"checksums": {"al": "0" * 32}}, "no part or list 'al'"),
        (CNCELEB_LIST, "cnceleb", {}, "Did you mean 'cnceleb1'"),
    ],
)
def test_a_list_that_cannot_be_had_is_refused_on_loading(file, key, corpus, cause):
    with pytest.raises(InputError, match=cause):
        data(file, key, **corpus)
