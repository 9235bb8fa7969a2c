"""A table, apart from any format. Its texts are plain: each format escapes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

DASH = "\N{EN DASH}"
MINUS = "\N{MINUS SIGN}"
DAGGER = "†"
WARNING = "!"
SEPARATOR = " / "


def signed(number: float, digits: int) -> str:
    return f"{number:+z.{digits}f}".replace("-", MINUS)


@dataclass(frozen=True)
class Part:
    text: str
    bold: bool = False
    underlined: bool = False
    doubtful: bool = False  # with WARNING
    interval: str = ""


@dataclass(frozen=True)
class Cell:
    parts: Sequence[Part]  # shown with SEPARATOR between them
    span: int = 1
    marked: bool = False  # with DAGGER

    @classmethod
    def of(cls, *texts: str, span: int = 1) -> Self:
        return cls([Part(text) for text in texts], span)

    @property
    def intervals(self) -> str:
        """Shown under the parts."""
        texts = [part.interval or DASH for part in self.parts]
        return f"({SEPARATOR.join(texts)})" if any(part.interval for part in self.parts) else ""


@dataclass(frozen=True)
class Row:
    cells: Sequence[Cell]
    style: str = "plain"  # or "published", or "total"

    @classmethod
    def of(cls, *texts: str, style: str = "plain") -> Self:
        return cls([Cell.of(text) for text in texts], style)

    @property
    def lines(self) -> list["Row"]:
        """For formats whose cells hold one line: the row, and under it any intervals."""
        below = Row([Cell.of(cell.intervals, span=cell.span) for cell in self.cells], "intervals")
        return [self, below] if any(cell.intervals for cell in self.cells) else [self]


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
