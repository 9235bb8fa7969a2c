"""Provides a corpus's part or trial list in a folder that all studies share."""

import fcntl
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from farvox.data.download import download
from farvox.data.unpack import unpack

log = logging.getLogger(__name__)

FINISHED = ".unpacked"


def provide(
    folder: Path, file: str, urls: Sequence[str], md5: str | None, size: int | None, licence: str
) -> None:
    """Download and unpack the archive `file`, unless that has been done. The archive is not kept."""
    archive = folder.with_name(file)
    log.info("Licence of %s", licence)
    with _locked(folder):
        if (folder / FINISHED).exists():
            log.info("Already in %s", folder)
            return
        download(urls, archive, md5, size)
        log.info("Unpacking %s", archive)
        unpack(archive, folder)
        (folder / FINISHED).touch()
        archive.unlink()


def provide_file(path: Path, urls: Sequence[str], md5: str | None) -> None:
    """Download a file that is no archive, unless a sound copy is there."""
    with _locked(path):
        download(urls, path, md5, size=None)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Another study may be fetching the same thing."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_name(f".{path.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
