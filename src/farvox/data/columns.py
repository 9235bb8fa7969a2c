"""Text files of blank-separated columns, at millions of lines a second."""

import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from farvox.errors import InputError
from farvox.sources.text import words_by_line

BLOCK_LINES = 1 << 14
BLOCK_BYTES = 1 << 22
# A first line of nothing but these words is a header.
TITLE = re.compile(r"(?i)(enroll?(ment)?|model|test|segment|label|key|(is_?)?target|score|llr)(_?id|_?type)?")
TEST_FIRST = re.compile(r"(?i)(test|segment).*(enrol|model)")


def write_columns(path: Path, columns: Sequence[pa.Array]) -> None:
    with path.open("wb") as file:
        for first in range(0, len(columns[0]), BLOCK_LINES):
            words = [column.slice(first, BLOCK_LINES).cast(pa.string()) for column in columns]
            lines = pc.binary_join_element_wise(*words, " ")
            whole = pa.ListArray.from_arrays([0, len(lines)], lines)
            file.write(pc.binary_join(whole, "\n")[0].as_buffer())
            file.write(b"\n")


def read_columns(path: Path) -> Iterator[pa.RecordBatch]:
    """Blocks of lines as text columns, without blank lines and any header.

    Any white space separates. In a .csv file, so do commas and semicolons.
    """
    if not (first := next(_lines(path), None)):
        raise InputError(f"{path}: is empty")
    first_number, first_words = first
    schema = pa.schema((str(number), pa.string()) for number in range(len(first_words)))
    with path.open(encoding="utf-8", newline="") as text:
        above = "".join(itertools.islice(text, first_number - 1))
    if TEST_FIRST.search(above):
        raise InputError(f"{path}: the enrolment column must come before the test column")
    with path.open("rb") as file:
        file.seek(len(above.encode()))
        while block := file.read(BLOCK_BYTES) + file.readline():
            for separator in _separators(path):
                block = block.replace(separator.encode(), b" ")
            yield from (_parse_tidy(block, schema) or _parse_untidy(block, schema, path)).to_batches()


def line_number(path: Path, row: int) -> int:
    return next(itertools.islice(_lines(path), row, None))[0]


def _separators(path: Path) -> str:
    """What counts as a blank."""
    return '\t,;"' if path.suffix.lower() == ".csv" else "\t"


def _lines(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The slow way, which knows the line numbers."""
    blanks = dict.fromkeys(map(ord, _separators(path)), " ")
    lines = ((number, " ".join(words).translate(blanks).split()) for number, words in words_by_line(path))
    filled = (line for line in lines if line[1])
    return itertools.dropwhile(lambda line: all(map(TITLE.fullmatch, line[1])), filled)


def _parse_tidy(block: bytes, schema: pa.Schema) -> pa.Table | None:
    """The quick way, if there is one blank between words."""
    try:
        table = csv.read_csv(
            pa.BufferReader(block),
            csv.ReadOptions(column_names=schema.names, use_threads=False, block_size=len(block) + 1),
            csv.ParseOptions(delimiter=" ", quote_char=False),
            csv.ConvertOptions(column_types=schema, null_values=[""], strings_can_be_null=True),
        )
    except pa.ArrowInvalid:
        return None
    return None if any(column.null_count for column in table.columns) else table


def _parse_untidy(block: bytes, schema: pa.Schema, path: Path) -> pa.Table:
    try:
        lines = [words for line in block.decode("utf-8-sig").splitlines() if (words := line.split())]
        return pa.table(list(zip(*lines, strict=True)), schema) if lines else schema.empty_table()
    except ValueError as error:
        for number, words in _lines(path):
            if len(words) != len(schema):
                cause = f"{len(words)} words, where the first line has {len(schema)}"
                raise InputError(f"{path}, line {number}: {cause}") from error
        raise InputError(f"{path}: {error}") from error
