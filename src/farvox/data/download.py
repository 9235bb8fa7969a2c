"""Downloads a file from the first address that gives a sound copy, resuming where an earlier try stopped."""

import gzip
import logging
import zipfile
import zlib
from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path
from typing import Any

import pooch
import requests

from farvox.errors import InputError

log = logging.getLogger(__name__)

# A cut connection loses at most one chunk.
CHUNK_BYTES = 1 << 16
PATIENCE_SECONDS = 60
WEB_PAGE = "the server sent a web page, not the file; it may want a login"


class _Unusable(Exception):
    """An address gave no sound copy; the message says why."""


def download(urls: Sequence[str], destination: Path, md5: str | None, size: int | None) -> None:
    """`destination` appears only once it has passed its check: `md5` if known, or else size and wholeness."""
    partial = destination.with_name(destination.name + ".partial")
    if destination.exists() and not _fault(destination, destination.suffix, md5, size):
        return
    destination.unlink(missing_ok=True)
    failures = []
    for url in urls:
        log.info("Downloading %s", url)
        try:
            _fetch_sound_copy(url, partial, destination.suffix, md5, size)
        except _Unusable as cause:
            failures.append(f"{url}: {cause}")
            log.warning("%s", failures[-1])
        else:
            partial.replace(destination)
            return
    if kept := _length(partial):
        failures.append(f"Run again to resume after the {kept:,} bytes kept in {partial}.")
    else:
        partial.unlink(missing_ok=True)
    advice = "In the study's entry for this corpus, set `root` to a copy on disk or `mirror` to another site."
    raise InputError("\n  ".join([f"{destination.name} could not be downloaded:", *failures, advice]))


def _fetch_sound_copy(url: str, partial: Path, suffix: str, md5: str | None, size: int | None) -> None:
    resumed = _length(partial) > 0
    _fetch_to_the_end(url, partial)
    if fault := _fault(partial, suffix, md5, size):
        partial.unlink()
        if not resumed:
            raise _Unusable(fault)
        # The bytes kept from earlier may be the bad ones.
        _fetch_sound_copy(url, partial, suffix, md5, size)


def _fetch_to_the_end(url: str, partial: Path) -> None:
    """Reconnect for as long as each connection gets further than the last."""
    while True:
        reached = _length(partial)
        try:
            return _append(url, partial)
        except requests.HTTPError:
            return None  # Only 416 gets here: nothing is left to send.
        except requests.RequestException as error:
            if _length(partial) <= reached:
                raise _Unusable(f"the connection failed or was cut ({error})") from error


def _append(url: str, partial: Path) -> None:
    start = _length(partial)
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    with partial.open("ab") as file:

        def before_body(response: requests.Response, **_: Any) -> None:
            is_past_the_end = start and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
            if response.is_redirect or is_past_the_end:
                return
            if not response.ok:
                raise _Unusable(f"the server answered {response.status_code} {response.reason}")
            if "html" in response.headers.get("Content-Type", "").lower():
                raise _Unusable(WEB_PAGE)
            if response.status_code != HTTPStatus.PARTIAL_CONTENT:
                file.truncate(0)  # The server ignores ranges.

        fetch = pooch.HTTPDownloader(
            progressbar=True,
            chunk_size=CHUNK_BYTES,
            timeout=PATIENCE_SECONDS,
            headers=headers,
            hooks={"response": before_body},
        )
        fetch(url, file, None)


def _fault(path: Path, suffix: str, md5: str | None, size: int | None) -> str | None:
    with path.open("rb") as file:
        if file.read(512).lstrip().lower().startswith((b"<!doctype html", b"<html")):
            return WEB_PAGE
    if md5:
        found = pooch.file_hash(str(path), alg="md5")
        if found == md5.lower():
            return None
        return f"its md5 is {found}, not {md5}; if you trust this copy, give its md5 under `checksums`"
    if size is not None and _length(path) != size:
        cause = f"it has {_length(path):,} bytes, not {size:,}"
        return f"{cause}; if you trust this copy, give its md5 under `checksums`"
    return None if _is_whole(path, suffix) else "the file is damaged or cut short"


def _is_whole(path: Path, suffix: str) -> bool:
    """Both formats carry checksums of their own."""
    try:
        if suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                return archive.testzip() is None
        if suffix in (".gz", ".tgz"):
            with gzip.open(path) as stream:
                while stream.read(1 << 20):
                    pass
    except (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error):
        return False
    return _length(path) > 0


def _length(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
