"""One recording as a dict, in the form that every kind of list is brought to."""

import math
import os
import re
from typing import Any

from farvox.errors import InputError

Row = dict[str, Any]


def as_name(text: str) -> str:
    """Kaldi's keys and score lines end a name at white space."""
    return "_".join(text.split())


def tidy(cells: dict[str, str], folder: str, place: str) -> Row:
    """Typed values, an id, and a path that opens from the working folder. Empty cells are dropped."""
    row: Row = {column: text for column, text in cells.items() if text}
    for column in ("start", "end"):
        if column in row:
            row[column] = _seconds(row[column], f"{place}: {column}")
    if row.get("end", math.inf) <= row.get("start", 0):
        raise InputError(f"{place}: end is not after start")
    if "channel" in row:
        row["channel"] = _channel(row["channel"], place)
    if "path" in row:
        path = row["path"].replace("\\", "/")
        row["path"] = os.path.join(folder, path)
        if "id" not in row:
            parts = [f"-{column}{row[column]}" for column in ("channel", "start") if column in row]
            row["id"] = os.path.splitext(os.path.normpath(path))[0] + "".join(parts)
    row["id"] = as_name(row["id"])
    row["group"] = as_name(row.get("group") or row["id"])
    return row


def stamp(row: Row) -> str:
    """Changes when the row's file is replaced."""
    try:
        status = os.stat(row.get("path", ""))
    except OSError:
        return "missing"
    return f"{status.st_size} {status.st_mtime_ns}"


def _channel(text: str, place: str) -> int:
    # pandas writes 1 as 1.0 in a column that has empty cells.
    if not (found := re.fullmatch(r"(\d{1,4})([.,]0*)?", text)):
        raise InputError(f"{place}: channel '{text}' is not a channel's number; the first channel is 0")
    return int(found[1])


def _seconds(text: str, place: str) -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise InputError(f"{place} '{text}' could have a decimal comma or a thousands separator")
    try:
        seconds = float(text.replace(",", "."))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise InputError(f"{place} '{text}' is not a time in seconds")
    return seconds
