"""A CSV or TSV sheet with one row a recording."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from farvox.errors import InputError
from farvox.sources.rows import Row, tidy
from farvox.sources.text import open_text

DELIMITERS = "\t,;"
LINES_ABOVE_HEADER = 10


def read(path: Path) -> Iterator[Row]:
    folder = str(path.parent)
    with open_text(path) as file:
        header_line, delimiter, columns = _header(file, path)
        reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for fields in reader:
                texts = [field.strip() for field in fields]
                if not any(texts):
                    continue
                place = f"{path}, line {header_line + reader.line_num}"
                if any(texts[len(columns) :]):
                    raise InputError(f"{place}: {len(texts)} cells under {len(columns)} columns")
                cells = {column: text for column, text in zip(columns, texts, strict=False) if column}
                if not cells.get("path"):
                    raise InputError(f"{place}: no path")
                # Spreadsheets separate by semicolons where the comma is the decimal mark.
                for column in cells.keys() & {"start", "end"} if delimiter == ";" else ():
                    cells[column] = cells[column].replace(",", ".")
                yield tidy(cells, folder, place)
        except csv.Error as error:
            raise InputError(f"{path}, line {header_line + reader.line_num}: {error}") from error


def _header(file: TextIO, path: Path) -> tuple[int, str, list[str]]:
    """The first line with a `path` column: a spreadsheet may have a title above it."""
    for number in range(1, LINES_ABOVE_HEADER + 2):
        line = file.readline()
        for delimiter in DELIMITERS:
            fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            columns = [field.strip().lower() for field in fields]
            if "path" not in columns:
                continue
            for column in filter(None, columns):
                if columns.count(column) > 1:
                    raise InputError(f"{path}, line {number}: two columns are named '{column}'")
                if column.startswith("_"):
                    raise InputError(f"{path}, line {number}: column '{column}' may not start with '_'")
            return number, delimiter, columns
    raise InputError(f"{path}: no header with a 'path' column")
