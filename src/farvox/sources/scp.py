"""Kaldi's script files, which say where in which archive each entry lies."""

import re
from collections.abc import Iterator
from pathlib import Path

from farvox.errors import InputError
from farvox.sources.text import refuse_command, words_by_line


def script_entries(path: Path) -> Iterator[tuple[str, str, int]]:
    """Each line's key, archive and offset."""
    for number, (key, *location) in words_by_line(path, splits=1):
        if not location:
            raise InputError(f"{path}, line {number}: '{key}' has no location")
        refuse_command(location[0], f"{path}, line {number}")
        if location[0].endswith("]"):
            raise InputError(f"{path}, line {number}: has a row range; write it out with Kaldi's copy-feats")
        found = re.fullmatch(r"(.+):(\d+)", location[0])
        yield (key, found[1], int(found[2])) if found else (key, location[0], 0)
