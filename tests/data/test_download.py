import hashlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from farvox.data.download import download
from farvox.data.provide import provide
from farvox.errors import InputError
from miniatures import archive_bytes, serve

FILES = {"a.wav": np.random.default_rng(0).bytes(600_000)}
CONTENT = archive_bytes(FILES)
MD5 = hashlib.md5(CONTENT).hexdigest()
CHECKS = pytest.mark.parametrize(("md5", "size"), [(MD5, None), (None, len(CONTENT)), (None, None)])


@pytest.fixture
def server(tmp_path):
    (tmp_path / "whole").write_bytes(CONTENT)
    (tmp_path / "half").write_bytes(CONTENT[:300_000])
    (tmp_path / "half_zip").write_bytes(archive_bytes(FILES, zipped=True)[:300_000])
    (tmp_path / "disguised_page").write_text("\n<!DOCTYPE html><p>Sign in")
    with serve(tmp_path) as running:
        yield running


@pytest.fixture
def target(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out/a.tar.gz"


def fetch(server, target, *names, md5=MD5, size=None):
    download([f"{server.url}/{name}" for name in names], target, md5, size)


def left(target):
    return [path.name for path in target.parent.iterdir()]


@CHECKS
def test_a_download_shows_its_progress(server, target, capsys, md5, size):
    fetch(server, target, "whole", md5=md5, size=size)
    assert target.read_bytes() == CONTENT
    assert left(target) == ["a.tar.gz"]
    assert "100%" in capsys.readouterr().err


@CHECKS
@pytest.mark.parametrize(
    ("name", "fault", "cause"),
    [
        ("whole", 401, "401"),
        ("whole", "page", "web page"),
        ("disguised_page", None, "web page"),
        ("half", None, "its md5 is|300,000 bytes|cut short"),
    ],
)
def test_a_bad_answer_leaves_nothing_and_says_what_to_do(server, target, name, fault, cause, md5, size):
    server.faults.append(fault)
    with pytest.raises(InputError, match=f"(?s)({cause}).*`root`.*`mirror`"):
        fetch(server, target, name, md5=md5, size=size)
    assert left(target) == []


def test_half_a_zip_is_refused_without_a_checksum(server, target):
    with pytest.raises(InputError, match="cut short"):
        fetch(server, target.with_name("a.zip"), "half_zip", md5=None)


def test_a_cut_download_resumes_in_the_next_run(server, target):
    server.faults += ["cut", 503, "page"]
    with pytest.raises(InputError, match="resume"):
        fetch(server, target, "whole", "whole")
    assert left(target) == ["a.tar.gz.partial"]
    kept = target.with_name("a.tar.gz.partial").stat().st_size
    assert 200_000 < kept <= len(CONTENT) // 2
    fetch(server, target, "whole")
    assert server.requests[3:] == [("/whole", f"bytes={kept}-")]
    assert target.read_bytes() == CONTENT


def test_a_flaky_connection_is_resumed_in_one_run(server, target):
    server.faults += ["cut", "cut"]
    fetch(server, target, "whole")
    assert [bool(wanted) for _, wanted in server.requests] == [False, True, True]
    assert target.read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("kept", "fault", "requests"),
    [(CONTENT[:1000], "no ranges", 1), (CONTENT, None, 1), (CONTENT + b"more", None, 2), (b"wrong", None, 2)],
    ids=["ranges ignored", "already whole", "too long", "wrong start"],
)
def test_any_kept_bytes_end_in_the_right_file(server, target, kept, fault, requests):
    target.with_name("a.tar.gz.partial").write_bytes(kept)
    server.faults.append(fault)
    fetch(server, target, "whole")
    assert target.read_bytes() == CONTENT
    assert len(server.requests) == requests


def test_mirrors_are_tried_in_order(server, target):
    fetch(server, target, "absent", "half", "whole", "never")
    assert [path for path, _ in server.requests] == ["/absent", "/half", "/whole"]
    assert target.read_bytes() == CONTENT


def test_a_checksum_overrules_the_size(server, target):
    fetch(server, target, "whole", md5=MD5.upper(), size=15_582_913_665)
    assert target.read_bytes() == CONTENT


def provide_part(server, target):
    provide(target.with_name("part"), target.name, [f"{server.url}/whole"], MD5, None, "CC BY 4.0")
    return (target.with_name("part") / "a.wav").read_bytes()


def test_studies_that_need_a_part_at_once_share_one_transfer(server, target):
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: provide_part(server, target), range(3))) == [FILES["a.wav"]] * 3
    assert len(server.requests) == 1
    assert not target.exists()


def test_a_folder_that_merely_exists_is_not_a_finished_part(server, target):
    target.with_name("part").mkdir()
    (target.with_name("part") / "a.wav").write_text("the start of")
    assert provide_part(server, target) == FILES["a.wav"]


def test_an_archive_fetched_by_hand_is_used(server, target):
    target.write_bytes(CONTENT)
    assert provide_part(server, target) == FILES["a.wav"]
    assert server.requests == []
