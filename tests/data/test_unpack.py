import re
import stat
import tarfile
import zipfile

import pytest

from farvox.data.unpack import unpack
from farvox.errors import InputError
from miniatures import archive_bytes


def written(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def refused(archive, words):
    with pytest.raises(InputError, match=re.escape(words)):
        unpack(archive, archive.parent / "corpus/part")
    assert list(written(archive.parent)) == [archive.name]
    assert list((archive.parent / "corpus").iterdir()) == []


def test_nested_archives_give_way_to_their_content(tmp_path):
    inner = archive_bytes({"train/远 场.wav": b"1", "more.zip": archive_bytes({"b.wav": b"2"}, zipped=True)})
    (tmp_path / "a.tgz").write_bytes(archive_bytes({"./wav/S1.tar.gz": inner, "README": b"3"}))
    unpack(tmp_path / "a.tgz", tmp_path / "part")
    assert written(tmp_path / "part") == {"wav/train/远 场.wav": b"1", "wav/b.wav": b"2", "README": b"3"}


def test_earlier_content_and_the_remains_of_a_killed_job_are_replaced(tmp_path):
    for name in ("part", ".part.partial"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "old").write_text("old")
    (tmp_path / "a.tgz").write_bytes(archive_bytes({"new": b"1"}))
    unpack(tmp_path / "a.tgz", tmp_path / "part")
    assert sorted(written(tmp_path)) == ["a.tgz", "part/new"]


@pytest.mark.parametrize("form", ["a.tar.gz", "a.zip", "nested.tgz"])
@pytest.mark.parametrize("name", ["../out", "wav/../../out", "..\\out", "{}/out"])
def test_a_member_outside_the_folder_is_refused_by_name(tmp_path, form, name):
    name = name.format(tmp_path)
    content = archive_bytes({"good": b"1", name: b"2"}, zipped=form == "a.zip")
    (tmp_path / form).write_bytes(archive_bytes({"in.tgz": content}) if form == "nested.tgz" else content)
    refused(tmp_path / form, f"'{name}'")


def write_links(path, links, kind=tarfile.SYMTYPE):
    with tarfile.open(path, "w:gz") as archive:
        archive.addfile(tarfile.TarInfo("plain"))
        for name, target in links.items():
            member = tarfile.TarInfo(name)
            member.type, member.linkname = kind, target
            archive.addfile(member)
    return path


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE])
@pytest.mark.parametrize("target", ["../../a.tgz", "{}/a.tgz"])
def test_a_link_out_is_refused_by_name(tmp_path, kind, target):
    refused(write_links(tmp_path / "a.tgz", {"link": target.format(tmp_path)}, kind), "'link'")


def test_a_later_link_cannot_lead_an_earlier_one_out(tmp_path):
    unpack(write_links(tmp_path / "a.tgz", {"link": "here/..", "here": "."}), tmp_path / "part")
    assert (tmp_path / "part/link").samefile(tmp_path / "part")


def test_a_link_out_of_a_zip_is_refused(tmp_path):
    member = zipfile.ZipInfo("link")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(member, "../out")
    refused(tmp_path / "a.zip", "'link'")


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE])
def test_a_link_inside_is_kept(tmp_path, kind):
    unpack(write_links(tmp_path / "a.tgz", {"link": "plain"}, kind), tmp_path / "part")
    assert (tmp_path / "part/link").samefile(tmp_path / "part/plain")


@pytest.mark.parametrize("name", ["a.tar.gz", "a.zip"])
@pytest.mark.parametrize("end", [100, -4])
def test_a_cut_archive_leaves_nothing(tmp_path, name, end):
    content = archive_bytes({"a": bytes(range(256)) * 99, "b": b"2"}, zipped=name == "a.zip")
    (tmp_path / name).write_bytes(content[:end])
    refused(tmp_path / name, "damaged")


def test_endless_nesting_is_refused(tmp_path):
    content = b""
    for level in range(6):
        content = archive_bytes({f"{level}.tgz": content})
    (tmp_path / "a.tgz").write_bytes(content)
    refused(tmp_path / "a.tgz", "archives deep")
