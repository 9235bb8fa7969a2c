"""Detection error trade-off curves. Martin et al., Eurospeech 1997."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy.special import ndtri

from farvox.data.score_files import read_scores
from farvox.evaluation.metrics import error_counts, sorted_by_class
from farvox.reporting import measures
from farvox.reporting.figures.canvas import COLOURS, INK, legend_beside, message, panels
from farvox.reporting.table import DAGGER

TICKS = np.array([0.01, 0.1, 0.5, 2, 5, 10, 20, 40, 60, 80, 90, 95, 99]) / 100
DASHES = ["-", "--", ":", "-."]
# In standard deviations: finer than a printed line.
RESOLUTION = 0.004


@dataclass(frozen=True)
class Curve:
    """Rates, from the lowest threshold to the highest."""

    false_alarms: np.ndarray
    misses: np.ndarray

    @classmethod
    def of(cls, scores: np.ndarray, is_target: np.ndarray) -> Self:
        targets, nontargets = sorted_by_class(scores, is_target)
        misses, false_alarms = error_counts(targets, nontargets)
        return cls(false_alarms / len(nontargets), misses / len(targets))

    def cheapest(self, p_target: float) -> tuple[float, float]:
        point = np.argmin(p_target * self.misses + (1 - p_target) * self.false_alarms)
        return self.false_alarms[point], self.misses[point]

    def crossing(self) -> float:
        return np.maximum(self.false_alarms, self.misses).min()

    def line(self) -> np.ndarray:
        """Both rates as probits, without points that are too near the last one to see."""
        points = probit(np.stack([self.false_alarms, self.misses]))
        moves = np.diff(np.round(points / RESOLUTION), prepend=np.inf).any(axis=0)
        return points[:, moves]


def probit(rates: Any) -> np.ndarray:
    return ndtri(np.clip(rates, 1e-9, 1 - 1e-9))


def det_figure(settings: Mapping[str, Any]) -> Figure:
    lists = [(listed, curves) for listed in settings["lists"] if (curves := _curves(listed))]
    if not lists:
        return message("No score file has labelled trials.")
    scores = {score["name"]: score for listed, _ in lists for score in listed["scores"]}
    styles = _styles(list(scores.values()))
    figure, axes = panels(len(lists), 3.6)
    marked = False
    for panel, (listed, curves) in zip(axes, lists, strict=True):
        for name, curve in curves.items():
            panel.plot(*curve.line(), drawstyle="steps-pre", **styles[name])
            panel.plot(*probit(curve.cheapest(listed["p_target"])), "o", color=styles[name]["color"], ms=4)
        cross_validated = any(map(measures.is_cross_validated, listed["scores"]))
        marked = marked or cross_validated
        panel.set_title(f"{listed['label']} {DAGGER}" if cross_validated else listed["label"])
        _frame(panel, list(curves.values()), listed["p_target"])

    entries = [(Line2D([], [], **styles[name]), score["label"]) for name, score in scores.items()]
    entries.append((Line2D([], [], color="grey", ls="", marker="o", ms=4), "Threshold of minDCF"))
    if marked:
        entries.append((Line2D([], [], ls=""), f"{DAGGER} Fusion cross-validated"))
    legend_beside(figure, entries)
    return figure


def _curves(listed: Mapping[str, Any]) -> dict[str, Curve]:
    trials = measures.load_trials(listed)
    if trials.is_target is None:
        return {}
    return {
        score["name"]: Curve.of(read_scores(Path(score["file"]), trials), trials.is_target)
        for score in listed["scores"]
    }


def _styles(scores: Sequence[Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    """A colour for each system and dashes for each back end. Fusions are dark."""
    systems, backends = (
        list(dict.fromkeys(score[key] for score in scores if score["backend"]))
        for key in ("owner", "backend")
    )
    fusions = [score["name"] for score in scores if not score["backend"]]
    styles = {}
    for score in scores:
        if score["backend"]:
            colour = COLOURS[systems.index(score["owner"]) % len(COLOURS)]
            dashes, width = backends.index(score["backend"]), 1.1
        else:
            colour, dashes, width = INK, fusions.index(score["name"]), 1.8
        styles[score["name"]] = {"color": colour, "ls": DASHES[dashes % len(DASHES)], "lw": width}
    return styles


def _frame(panel: Axes, curves: Sequence[Curve], p_target: float) -> None:
    """Axes that hold every curve's equal error and its cheapest point."""
    crossings = [curve.crossing() for curve in curves]
    false_alarms, misses = zip(*(curve.cheapest(p_target) for curve in curves), strict=True)
    highest = max(0.4, 1.5 * max(crossings))
    lowest_false_alarms = min((rate for rate in false_alarms if rate), default=1e-3)
    panel.plot(probit([0, 1]), probit([0, 1]), color="#b8bfc9", lw=0.7, zorder=1.8)
    ticks, labels = probit(TICKS), [f"{100 * tick:g}" for tick in TICKS]
    panel.set_xticks(ticks, labels)
    panel.set_yticks(ticks, labels)
    panel.set_xlim(_between_ticks(min(lowest_false_alarms, 1e-3), highest))
    panel.set_ylim(_between_ticks(min(min(crossings) / 3, 0.05), max(highest, *misses)))
    panel.set(xlabel="False alarms (%)", ylabel="Misses (%)")
    panel.grid()


def _between_ticks(low: float, high: float) -> tuple[float, float]:
    below, above = TICKS[low >= TICKS].max(initial=TICKS[0]), TICKS[high <= TICKS].min(initial=TICKS[-1])
    return float(probit(below)), float(probit(above))
