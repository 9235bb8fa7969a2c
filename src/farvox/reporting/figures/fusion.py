"""A fusion as a diagram: systems, back ends, fitted weights and their sum. All lengths are in inches."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyBboxPatch

from farvox.reporting.figures.canvas import INK

ROW, GAP, RADIUS = 0.42, 0.45, 0.26
LINE = "#6b7480"


def fusion_figure(settings: Mapping[str, Any]) -> Figure:
    figure = Figure()
    panel = figure.add_axes((0, 0, 1, 1))
    panel.set_axis_off()
    streams = settings["streams"]
    systems = {stream["name"]: stream["label"] for stream in streams}
    order = sorted(range(len(streams)), key=lambda number: list(systems).index(streams[number]["name"]))
    heights = {number: -ROW * row for row, number in enumerate(order)}
    offset_height = -ROW * len(streams)

    system_width = _width(panel, systems.values())
    left, width = system_width + GAP, _width(panel, (stream["backend"] for stream in streams))
    for name, label in systems.items():
        own = [heights[number] for number, stream in enumerate(streams) if stream["name"] == name]
        _box(panel, 0, system_width, sum(own) / len(own), label, "#dcebf7")
        for height in own:
            _arrow(panel, (system_width, sum(own) / len(own)), (left, height))
    for number, stream in enumerate(streams):
        _box(panel, left, width, heights[number], stream["backend"], "#fdf0d5")
    _text(panel, left + width, offset_height, "Offset")

    rows = [*(heights[number] for number in range(len(streams))), offset_height]
    for height in heights.values():
        _arrow(panel, (left + width, height), (left + width + GAP, height))
    right = _weights(panel, left + width + GAP, rows, settings["fits"])
    end = _sum(panel, right, rows)
    bottom, top = offset_height - ROW / 2, 1.6 * ROW
    panel.set(xlim=(-0.05, end + 0.05), ylim=(bottom, top))
    figure.set_size_inches(end + 0.1, top - bottom)
    return figure


def _weights(panel: Axes, left: float, heights: list[float], fits: Sequence[Mapping[str, str]]) -> float:
    """A box for each stream and for the offset, with a number from each fit. Returns their right edge."""
    right = left
    for fit in fits:
        fitted = json.loads(Path(fit["file"]).read_bytes())
        width = _width(panel, [fit["label"], "Weights from"])
        _text(panel, right + width / 2, ROW, f"Weights from\n{fit['label']}", weight="bold", size=8)
        for height, weight in zip(heights, [*fitted["weights"], fitted["offset"]], strict=True):
            _text(panel, right + width / 2, height, f"{weight:.3g}".replace("-", "\N{MINUS SIGN}"))
            if right > left:
                _text(panel, right, height, "or", alpha=0.5)
        right += width
    for height in heights:
        _box(panel, left, right - left, height, "", "#f5f7fa")
    return right


def _sum(panel: Axes, right: float, heights: list[float]) -> float:
    """Arrows from `right` into the sum, and its result. Returns where the diagram ends."""
    centre = complex(right + 2.5 * GAP, sum(heights) / len(heights))
    for height in heights:
        towards = complex(right, height) - centre
        rim = centre + RADIUS * towards / abs(towards)
        _arrow(panel, (right, height), (rim.real, rim.imag))
    panel.add_patch(Circle((centre.real, centre.imag), RADIUS, facecolor="white", edgecolor=INK))
    _text(panel, centre.real, centre.imag, "Σ", size=14)
    result = "Log-likelihood ratio"
    start, width = centre.real + RADIUS + GAP, _width(panel, [result])
    _arrow(panel, (centre.real + RADIUS, centre.imag), (start, centre.imag))
    _box(panel, start, width, centre.imag, result, "#dff2ea")
    return start + width


def _width(panel: Axes, texts: Iterable[str]) -> float:
    """Of a box that holds any of the texts."""
    probe = panel.text(0, 0, "\n".join(texts))
    width = probe.get_window_extent().width / panel.figure.dpi
    probe.remove()
    return width + 0.3


def _text(panel: Axes, x: float, y: float, text: str, **style: Any) -> None:
    panel.text(x, y, text, ha="center", va="center_baseline", color=INK, **style)


def _box(panel: Axes, left: float, width: float, y: float, text: str, colour: str) -> None:
    shape = "round,pad=0,rounding_size=0.05"
    panel.add_patch(FancyBboxPatch((left, y - 0.15), width, 0.3, shape, fc=colour, ec=LINE, lw=0.8))
    _text(panel, left + width / 2, y, text)


def _arrow(panel: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    style = {"arrowstyle": "-|>", "color": LINE, "lw": 0.9, "shrinkA": 0, "shrinkB": 0}
    panel.annotate("", end, start, arrowprops=style)
