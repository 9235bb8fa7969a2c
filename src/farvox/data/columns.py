"""Text files of blank-separated columns, at millions of lines a second."""

import codecs
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from farvox.errors import InputError
from farvox.sources.text import words_by_line

BLOCK_LINES = 1 << 16
BLOCK_BYTES = 1 << 22


def write_columns(path: Path, columns: Sequence[pa.Array]) -> None:
    with path.open("wb") as file:
        for first in range(0, len(columns[0]), BLOCK_LINES):
            *words, last = [column.slice(first, BLOCK_LINES).cast(pa.string()) for column in columns]
            lines = pc.binary_join_element_wise(*words, last, " ")
            whole = pa.ListArray.from_arrays([0, len(lines)], lines)
            file.write(pc.binary_join(whole, "\n")[0].as_buffer())
            file.write(b"\n")


def read_columns(path: Path) -> Iterator[pa.RecordBatch]:
    """Blocks of lines as text columns. Any white space separates, and blank lines are skipped."""
    first = next(words_by_line(path), None)
    if first is None:
        raise InputError(f"{path}: is empty")
    names = [str(number) for number in range(len(first[1]))]
    with path.open("rb") as file:
        if file.read(3) != codecs.BOM_UTF8:
            file.seek(0)
        while block := file.read(BLOCK_BYTES) + file.readline():
            try:
                table = _parse(block, names)
            except pa.ArrowInvalid:
                table = _parse_untidy(block, names, path)
            yield from table.to_batches()


def line_number(path: Path, row: int) -> int:
    return next(itertools.islice(words_by_line(path), row, None))[0]


def _parse(block: bytes, names: list[str]) -> pa.Table:
    """The quick way, for lines with one blank between words."""
    table = csv.read_csv(
        pa.BufferReader(block),
        csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
        csv.ParseOptions(delimiter=" ", quote_char=False),
        csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), null_values=[""], strings_can_be_null=True
        ),
    )
    if b"\t" in block or any(column.null_count for column in table.columns):
        raise pa.ArrowInvalid("untidy white space")
    return table


def _parse_untidy(block: bytes, names: list[str], path: Path) -> pa.Table:
    try:
        lines = [words for line in block.decode().splitlines() if (words := line.split())]
        return pa.table(np.array(lines, object).reshape(len(lines), len(names)).T.tolist(), names=names)
    except ValueError as error:
        for number, words in words_by_line(path):
            if len(words) != len(names):
                cause = f"{len(words)} words, where the first line has {len(names)}"
                raise InputError(f"{path}, line {number}: {cause}") from error
        raise InputError(f"{path}: {error}") from error
