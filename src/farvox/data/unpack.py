"""Unpacks an archive, and the archives inside it, whole or not at all and never outside its folder."""

import gzip
import os
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from farvox.errors import InputError

ARCHIVE_SUFFIXES = (".tar.gz", ".tgz", ".zip")
# An archive can be made to contain itself.
DEEPEST_NESTING = 3


def unpack(archive: Path, folder: Path) -> None:
    """Make `folder` hold the archive's content. An inner archive gives way to its own content."""
    partial = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    try:
        _unpack_nested(archive, partial.resolve(), str(archive), DEEPEST_NESTING)
        if folder.exists():
            shutil.rmtree(folder)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _unpack_nested(archive: Path, folder: Path, place: str, levels_left: int) -> None:
    extract = _extract_zip if archive.suffix.lower() == ".zip" else _extract_tar
    try:
        inner = [name for name in extract(archive, folder, place) if name.lower().endswith(ARCHIVE_SUFFIXES)]
    except (EOFError, tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error) as error:
        cause = f"damaged or not an archive ({error}); delete it to download it again"
        raise InputError(f"{place}: {cause}") from error
    for name in dict.fromkeys(inner):
        path = folder / name
        # macOS adds a hidden file of attributes for each real one.
        if path.name.startswith("."):
            continue
        if not levels_left:
            raise InputError(f"{place}: '{name}' is nested more than {DEEPEST_NESTING} archives deep")
        _unpack_nested(path, path.parent.resolve(), f"{place}, {name}", levels_left - 1)
        path.unlink()


def _extract_tar(archive: Path, folder: Path, place: str) -> Iterator[str]:
    """Yields the name of each plain file once it is written."""
    with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r:") as tar:
        while member := tar.next():
            _refuse_way_out(member.name, member.linkname if member.issym() else "", place)
            try:
                tar.extract(member, folder, filter="data")
            except (tarfile.FilterError, KeyError) as error:
                raise InputError(f"{place}: refused the member '{member.name}': {error}") from error
            # tarfile would keep a million headers.
            tar.members.clear()  # type: ignore[attr-defined]
            if member.isfile():
                yield member.name
        # gzip's checksum comes after the last member.
        while stream.read(1 << 20):
            pass


def _extract_zip(archive: Path, folder: Path, place: str) -> Iterator[str]:
    with zipfile.ZipFile(archive) as zipped:
        for member in zipped.infolist():
            is_link = stat.S_ISLNK(member.external_attr >> 16)
            _refuse_way_out(member.filename, os.fsdecode(zipped.read(member)) if is_link else "", place)
            zipped.extract(member, folder)
            if not member.is_dir():
                yield member.filename


def _refuse_way_out(name: str, link: str, place: str) -> None:
    """tarfile and zipfile would quietly rewrite some of these names."""
    path = PurePosixPath(name.replace("\\", "/"))
    target = os.path.normpath(path.parent / link)
    if path.is_absolute() or ".." in path.parts or target.split("/")[0] in ("", ".."):
        raise InputError(f"{place}: refused the member '{name}', which leads outside the folder")
