"""Lays a breakdown out: over one condition its layers are columns, and over two they are grids."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from farvox.reporting.table import Cell, Grid, Row

# A value for each condition. None stands for all of them.
Key = tuple[str | None, ...]


@dataclass(frozen=True)
class Layer:
    """One quantity, for every cell of a breakdown."""

    title: str
    cells: Mapping[Key, Cell]


def arrange(layers: Sequence[Layer], labels: Sequence[str], values: Sequence[Sequence[str]]) -> list[Grid]:
    """`labels` and `values` are by condition."""
    rows = [*values[0], None]
    if len(values) == 1:
        body = [_row(row, [layer.cells[row,] for layer in layers]) for row in rows]
        return [Grid([Row.of(labels[0], *(layer.title for layer in layers))], body)]

    above = Row([Cell.of(""), Cell.of(labels[1], span=len(values[1])), Cell.of("")])
    header = [above, Row.of(labels[0], *values[1], "All")]
    grids = []
    for layer in layers:
        body = [_row(row, [layer.cells[row, column] for column in [*values[1], None]]) for row in rows]
        grids.append(Grid(header, body, layer.title))
    return grids


def _row(value: str | None, cells: Sequence[Cell]) -> Row:
    return Row([Cell.of("All"), *cells], "total") if value is None else Row([Cell.of(value), *cells])
