"""Writes a table in every format."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from farvox.reporting.formats.latex import latex
from farvox.reporting.formats.markdown import markdown
from farvox.reporting.formats.spreadsheet import spreadsheet
from farvox.reporting.table import Cell, Table


def write_table(table: Table, paths: Mapping[str, str]) -> None:
    """`paths` is by format. The page is made from the JSON."""
    texts = {
        "md": markdown(table),
        "csv": spreadsheet(table),
        "tex": latex(table, Path(paths["tex"]).stem),
        "json": json.dumps(replace(table, records=[]), default=_fields),
    }
    for form, text in texts.items():
        Path(paths[form]).write_text(text, encoding="utf-8", newline="")


def _fields(piece: object) -> dict[str, Any]:
    return vars(piece) | ({"intervals": piece.intervals} if isinstance(piece, Cell) else {})
