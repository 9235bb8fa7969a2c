"""Reads what Kaldi and other toolkits wrote: binary, compressed or text.

kaldiio's own loaders would run a command in an `.scp` and unpickle an entry, so only its decoder is used.
"""

import itertools
import re
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
from kaldiio.matio import read_matrix_or_vector

from farvox.archives.writer import Writer
from farvox.errors import InputError
from farvox.sources.scp import script_entries

LONGEST_KEY = 4096


def read(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    """The keys and arrays of an `.ark` or `.scp` file."""
    if path.suffix == ".scp":
        for archive, entries in itertools.groupby(script_entries(path), key=lambda entry: entry[1]):
            with open_binary(Path(archive)) as file:
                for key, _, offset in entries:
                    file.seek(offset)
                    yield key, read_array(file, f"{archive}, entry {key}")
    else:
        with open_binary(path) as file:
            while key := read_token(file):
                yield key, read_array(file, f"{path}, entry {key}")


def copy_entries(sources: Sequence[Path], ids: Sequence[str], archive: Path, axes: int) -> pa.Table:
    """Write the given recordings' vectors (one axis) or matrices (two) to `archive`; return its index."""
    wanted, found = set(ids), set()
    with Writer(archive) as writer:
        for source in sources:
            for key, values in read(source):
                if key not in wanted:
                    continue
                if key in found:
                    raise InputError(f"{source}: '{key}' is there twice, or in another archive too")
                found.add(key)
                if values.ndim != axes:
                    raise InputError(f"{source}: '{key}' is not a {'vector' if axes == 1 else 'matrix'}")
                if values.size and np.isfinite(values).all():
                    writer.add(key, key, values)
                else:
                    writer.add_problem(key, key, f"{source}: '{key}' is empty or not finite")
        for key in ids:
            if key not in found:
                writer.add_problem(key, key, f"'{key}' is not in {', '.join(map(str, sources))}")
        return writer.index()


def open_binary(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def read_token(file: BinaryIO) -> str:
    """The next word and the one blank after it; empty at the end of the file."""
    start = file.tell()
    found = re.match(rb"\s*(\S*)\s?", file.read(LONGEST_KEY))
    assert found
    file.seek(start + found.end())
    return found[1].decode(errors="replace")


def read_array(file: BinaryIO, place: str) -> np.ndarray:
    start = file.tell()
    head = file.read(16)
    file.seek(start)
    try:
        if head.startswith(b"\0B"):
            values, size = read_matrix_or_vector(file, return_size=True)
            if values.ndim == 1 and file.tell() - start < size:
                raise ValueError("cut short")
            return values
        if head.lstrip().startswith(b"["):
            return _read_text_array(file)
    except (ValueError, AssertionError, struct.error, MemoryError) as error:
        raise InputError(f"{place}: damaged or cut short") from error
    if head.startswith(b"PKL"):
        raise InputError(f"{place}: is a pickle, which farvox never opens")
    raise InputError(f"{place}: not a Kaldi matrix or vector")


def _read_text_array(file: BinaryIO) -> np.ndarray:
    """Kaldi starts a matrix on a new line after `[`, and a vector on the same one."""
    lines = [file.readline().lstrip()[1:]]
    while b"]" not in lines[-1]:
        lines.append(file.readline())
        if not lines[-1]:
            raise ValueError("no closing bracket")
    rows = [line.replace(b"]", b"").split() for line in lines]
    return np.array(rows[0] if len(rows) == 1 else [row for row in rows if row], np.float64)
