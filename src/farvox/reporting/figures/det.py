"""Detection error trade-off curves. Martin et al., Eurospeech 1997."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import ndtri

from farvox.evaluation.metrics import error_counts, sorted_by_class
from farvox.reporting.figures.score_files import Settings, Style, curves_by_list

TICKS = np.array([0.01, 0.1, 0.5, 2, 5, 10, 20, 40, 60, 80, 90, 95, 99]) / 100
DOT: Style = {"ls": "", "marker": "o", "ms": 4}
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


def det_figure(settings: Settings) -> Figure:
    return curves_by_list(settings, Curve.of, _draw, {"Threshold of minDCF": DOT})


def _draw(panel: Axes, curves: list[tuple[Curve, Style]], p_target: float) -> None:
    for curve, style in curves:
        panel.plot(*curve.line(), drawstyle="steps-pre", **style)
        panel.plot(*probit(curve.cheapest(p_target)), **style | DOT)
    _frame(panel, [curve for curve, _ in curves], p_target)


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
