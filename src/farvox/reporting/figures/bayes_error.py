"""Normalised Bayes error over target priors. Brümmer and de Villiers, The BOSARIS Toolkit, 2011."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import expit, logit

from farvox.evaluation.metrics import ENOUGH_ERRORS, cost, hull_counts, sorted_by_class
from farvox.reporting.figures.score_files import Settings, Style, curves_by_list

HIGHEST = 1.2
MINIMUM: Style = {"ls": "-", "lw": 3, "alpha": 0.25}
ENOUGH: Style = {"ls": "", "marker": "^", "ms": 4}
OUR_PRIOR: Style = {"ls": ":", "lw": 0.9}
KEY = {
    "Actual": {},
    "Minimum": MINIMUM,
    f"At least {ENOUGH_ERRORS} errors between these": ENOUGH,
    "The study's prior": OUR_PRIOR,
}


@dataclass(frozen=True)
class Curve:
    """actDCF and minDCF at each prior."""

    log_odds: np.ndarray
    actual: np.ndarray
    minimum: np.ndarray
    has_enough_errors: np.ndarray  # of both kinds, at the minimum

    @classmethod
    def of(cls, scores: np.ndarray, is_target: np.ndarray, log_odds: np.ndarray) -> Self:
        targets, nontargets = sorted_by_class(scores, is_target)
        priors = expit(log_odds)
        p_miss = np.searchsorted(targets, -log_odds) / len(targets)
        p_false_alarm = 1 - np.searchsorted(nontargets, -log_odds) / len(nontargets)
        misses, false_alarms = hull_counts(targets, nontargets)
        costs = cost(misses / len(targets), false_alarms / len(nontargets), priors[:, None])
        errors = np.minimum(misses, false_alarms)[costs.argmin(axis=1)]
        return cls(log_odds, cost(p_miss, p_false_alarm, priors), costs.min(axis=1), errors >= ENOUGH_ERRORS)


def bayes_error_figure(settings: Settings) -> Figure:
    priors = logit([listed["p_target"] for listed in settings["lists"]])
    lowest, highest = (priors - 1).min(initial=-8), (priors + 1).max(initial=4)
    return curves_by_list(settings, partial(Curve.of, log_odds=np.linspace(lowest, highest, 481)), _draw, KEY)


def _draw(panel: Axes, curves: list[tuple[Curve, Style]], p_target: float) -> None:
    for curve, style in curves:
        panel.plot(curve.log_odds, curve.actual, **style)
        panel.plot(curve.log_odds, curve.minimum, **style | MINIMUM)
        trusted = np.flatnonzero(curve.has_enough_errors)
        ends = np.r_[trusted[:1], trusted[-1:]]
        panel.plot(curve.log_odds[ends], curve.minimum[ends], **style | ENOUGH)
    panel.axhline(1, color="#b8bfc9", lw=0.7, zorder=1.8)
    panel.axvline(logit(p_target), color="grey", **OUR_PRIOR)
    panel.margins(x=0)
    panel.set(ylim=(0, HIGHEST), xlabel="Log odds of the target prior", ylabel="Normalised Bayes error")
    panel.grid()
