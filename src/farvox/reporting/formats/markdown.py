"""GitHub's Markdown. It has one header row and no spans, so headers are joined and wide cells repeated."""

import re
from collections.abc import Sequence

from farvox.reporting.table import DAGGER, SEPARATOR, WARNING, Cell, Grid, Part, Row, Table

SPECIAL = re.compile(r"[\\`*_\[\]<>|&$~#]")


def markdown(table: Table) -> str:
    blocks = [f"**{escaped(table.caption)}**"]
    for grid in table.grids:
        blocks += [f"*{escaped(grid.title)}*", _grid(grid)] if grid.title else [_grid(grid)]
    if table.notes:
        blocks.append(escaped(" ".join(table.notes)))
    return "\n\n".join(blocks) + "\n"


def escaped(text: str) -> str:
    return SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def _grid(grid: Grid) -> str:
    levels = zip(*map(_texts, grid.header), strict=True)
    header = [", ".join(filter(None, texts)) for texts in levels]
    alignment = [":--"] + ["--:"] * (grid.width - 1)
    body = [_texts(line) for row in grid.body for line in row.lines]
    return "\n".join(map(_line, [header, alignment, *body]))


def _line(texts: Sequence[str]) -> str:
    return f"| {' | '.join(texts)} |"


def _texts(row: Row) -> list[str]:
    return [_cell(cell) for cell in row.cells for _ in range(cell.span)]


def _cell(cell: Cell) -> str:
    return SEPARATOR.join(map(_part, cell.parts)) + (f" {DAGGER}" if cell.marked else "")


def _part(part: Part) -> str:
    text = f"**{escaped(part.text)}**" if part.bold else escaped(part.text)
    # GitHub drops <u>.
    return (f"<ins>{text}</ins>" if part.underlined else text) + (WARNING if part.doubtful else "")
