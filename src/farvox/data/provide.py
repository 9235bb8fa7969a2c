"""Provides a part of a corpus in a folder that all studies share."""

import fcntl
import logging
from collections.abc import Sequence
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
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f".{folder.name}.lock").open("w") as lock:
        # Another study may be fetching the same part.
        fcntl.flock(lock, fcntl.LOCK_EX)
        if (folder / FINISHED).exists():
            log.info("Already in %s", folder)
            return
        download(urls, archive, md5, size)
        log.info("Unpacking %s", archive)
        unpack(archive, folder)
        (folder / FINISHED).touch()
        archive.unlink()
