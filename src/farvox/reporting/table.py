"""A table, apart from any format. Its texts are plain: each format escapes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

DASH = "\N{EN DASH}"
MINUS = "\N{MINUS SIGN}"
DAGGER = "†"
SEPARATOR = " / "


@dataclass(frozen=True)
class Part:
    text: str
    bold: bool = False


@dataclass(frozen=True)
class Cell:
    parts: Sequence[Part]  # shown with SEPARATOR between them
    span: int = 1
    marked: bool = False  # with DAGGER

    @classmethod
    def of(cls, *texts: str, span: int = 1) -> Self:
        return cls([Part(text) for text in texts], span)


@dataclass(frozen=True)
class Row:
    cells: Sequence[Cell]
    style: str = "plain"  # or "published", or "total"

    @classmethod
    def of(cls, *texts: str, style: str = "plain") -> Self:
        return cls([Cell.of(text) for text in texts], style)


@dataclass(frozen=True)
class Grid:
    """The first column names the rows."""

    header: Sequence[Row]
    body: Sequence[Row]
    title: str = ""

    @property
    def width(self) -> int:
        return sum(cell.span for cell in self.header[0].cells)


@dataclass(frozen=True)
class Table:
    caption: str
    grids: Sequence[Grid]
    notes: Sequence[str]
    # The same content for programs to read.
    columns: Sequence[str]
    records: Sequence[dict[str, Any]]
