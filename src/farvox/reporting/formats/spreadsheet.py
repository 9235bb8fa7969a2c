"""CSV that a spreadsheet can open without running anything."""

import csv
import io
import re

from farvox.reporting.table import Table

FORMULA = re.compile(r"\s*[=+\-@]")
NUMBER = re.compile(r"-?\d+(\.\d+)?")


def spreadsheet(table: Table) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_field, table.columns))
    writer.writerows([_field(record.get(column)) for column in table.columns] for record in table.records)
    return text.getvalue()


def _field(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, str) and FORMULA.match(value) and not NUMBER.fullmatch(value):
        return f"'{value}"
    return value
