"""Users' text files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from farvox.errors import InputError


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def words_by_line(path: Path, splits: int = -1) -> Iterator[tuple[int, list[str]]]:
    """Line numbers and the words of each line that has any."""
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            if words := line.strip().split(maxsplit=splits):
                yield number, words


def refuse_command(location: str, place: str) -> None:
    """Kaldi runs a location that ends or starts in a pipe, and reads `-` from standard input."""
    if location.endswith("|") or location.startswith("|") or location == "-":
        raise InputError(f"{place}: '{location}' is a command, which farvox never runs; name a file")
