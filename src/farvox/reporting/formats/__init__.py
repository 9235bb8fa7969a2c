"""Writes a table in every format."""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path

from farvox.reporting.formats.latex import latex
from farvox.reporting.formats.markdown import markdown
from farvox.reporting.formats.spreadsheet import spreadsheet
from farvox.reporting.table import Table


def write_table(table: Table, paths: Mapping[str, str]) -> None:
    """`paths` is by format. The page is made from the JSON."""
    texts = {
        "md": markdown(table),
        "csv": spreadsheet(table),
        "tex": latex(table, Path(paths["tex"]).stem),
        "json": json.dumps(asdict(replace(table, records=[]))),
    }
    for form, text in texts.items():
        Path(paths[form]).write_text(text, encoding="utf-8", newline="")
