"""Histograms of target and non-target scores."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from scipy.special import logit

from farvox.evaluation.metrics import cost, hull_counts, sorted_by_class
from farvox.reporting import measures
from farvox.reporting.figures.canvas import COLOURS, INK, legend_beside, message, panels
from farvox.reporting.figures.score_files import CROSS_VALIDATED, NO_LABELS, Settings, Style, labelled_scores
from farvox.reporting.table import DAGGER

CLASSES = {"Targets": COLOURS[0], "Non-targets": COLOURS[1]}
OPACITY = 0.55
# The share of either class that may lie off each end of the axis.
OUTLIERS = 0.001
CHEAPEST: Style = {"color": INK, "ls": "-", "lw": 0.9}
BAYES: Style = {"color": INK, "ls": ":", "lw": 1.2}


@dataclass(frozen=True)
class Histograms:
    edges: np.ndarray
    densities: list[np.ndarray]  # of CLASSES
    threshold: float | None  # of minDCF, unless that rejects every trial

    @classmethod
    def of(cls, scores: np.ndarray, is_target: np.ndarray, p_target: float) -> Self:
        classes = targets, nontargets = sorted_by_class(scores, is_target)
        ends = np.array([np.quantile(values, [OUTLIERS, 1 - OUTLIERS]) for values in classes], float)
        bins = int(np.clip(np.sqrt(min(map(len, classes))) * 1.5, 12, 100))
        edges = np.histogram_bin_edges(ends, bins)
        densities = [np.histogram(values, edges)[0] / len(values) / np.diff(edges) for values in classes]
        misses, false_alarms = hull_counts(targets, nontargets)
        missed = misses[cost(misses / len(targets), false_alarms / len(nontargets), p_target).argmin()]
        return cls(edges, densities, float(targets[missed]) if missed < len(targets) else None)


def distributions_figure(settings: Settings) -> Figure:
    shown = [
        (listed, score, Histograms.of(scores, is_target, listed["p_target"]))
        for listed in settings["lists"]
        for score, scores, is_target in labelled_scores(listed)
    ]
    if not shown:
        return message(NO_LABELS)
    figure, axes = panels(len(shown), 3.2)
    for panel, (listed, score, histograms) in zip(axes, shown, strict=True):
        _draw(panel, histograms)
        mark = f" {DAGGER}" if measures.is_cross_validated(score) else ""
        panel.set_title(f"{listed['label']}\n{score['label']}{mark}")
        if not score["backend"]:
            panel.axvline(-logit(listed["p_target"]), **BAYES)
            panel.set_xlabel("Log-likelihood ratio")

    entries: list = [(Patch(color=colour, alpha=OPACITY), label) for label, colour in CLASSES.items()]
    entries.append((Line2D([], [], **CHEAPEST), "Threshold of minDCF"))
    if any(not score["backend"] for _, score, _ in shown):
        entries.append((Line2D([], [], **BAYES), "Threshold of actDCF"))
    if any(measures.is_cross_validated(score) for _, score, _ in shown):
        entries.append((Line2D([], [], ls=""), CROSS_VALIDATED))
    legend_beside(figure, entries)
    return figure


def _draw(panel: Axes, histograms: Histograms) -> None:
    for density, colour in zip(histograms.densities, CLASSES.values(), strict=True):
        panel.stairs(density, histograms.edges, fill=True, color=colour, alpha=OPACITY)
    if histograms.threshold is not None:
        panel.axvline(histograms.threshold, **CHEAPEST)
    panel.set(xlabel="Score", ylabel="Density")
