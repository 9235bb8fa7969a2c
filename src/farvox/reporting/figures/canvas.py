"""What all figures share: their look, their panels and how they are saved."""

import logging
import math
from collections.abc import Callable, Mapping
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart, and two more.
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7f7f7f", "#5d3a9b"]
INK, FAINT = "#1c2430", "#dfe3e8"
CHINESE_FONTS = ("Noto Sans CJK", "Source Han Sans", "WenQuanYi")
STYLE = {
    "text.parse_math": False,  # labels are users' text, in which $ is a dollar sign
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.edgecolor": "#8a93a0",
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "lines.linewidth": 1.3,
    "legend.frameon": False,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "figure.constrained_layout.hspace": 0.07,
    "savefig.dpi": 160,
    "savefig.bbox": "tight",
    "pdf.fonttype": 42,  # publishers refuse Type 3
}


def write_figure(draw: Callable[[], Figure], paths: Mapping[str, str]) -> None:
    """`paths` is by format. The files depend on neither the date nor a user's matplotlibrc."""
    # It would warn of each fallback font that has no bold face.
    logging.getLogger(font_manager.__name__).setLevel(logging.ERROR)
    installed = sorted({font.name for font in font_manager.fontManager.ttflist})
    fonts = ["DejaVu Sans", *(name for name in installed if name.startswith(CHINESE_FONTS))]
    style: Any = STYLE | {"font.family": fonts}
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(style)
        figure = draw()
        figure.savefig(paths["png"])
        figure.savefig(paths["pdf"], metadata={"CreationDate": None})


def panels(count: int, size: float) -> tuple[Figure, list[Axes]]:
    """Square panels of `size` inches, in rows of two or three."""
    columns = 2 if count == 4 else min(count, 3)
    rows = math.ceil(count / columns)
    figure = Figure((size * columns, size * rows), layout="constrained")
    axes = [figure.add_subplot(rows, columns, number + 1, box_aspect=1) for number in range(count)]
    return figure, axes


def legend_beside(figure: Figure, entries: list[tuple[Any, str]], title: str | None = None) -> None:
    """Outside the figure, which grows to hold it when saved."""
    handles, labels = zip(*entries, strict=True)
    figure.legend(handles, labels, title=title, loc="center left", bbox_to_anchor=(1, 0.5), alignment="left")


def message(text: str) -> Figure:
    figure = Figure((5, 0.6))
    figure.text(0.5, 0.5, text, ha="center", va="center")
    return figure
