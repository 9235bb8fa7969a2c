"""EER, DCF and Cllr, as defined by Brümmer and de Villiers, The BOSARIS Toolkit, 2011."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from farvox.errors import InputError

# Doddington's rule: from 30 independent errors, a rate is within 30 % of the truth nine times in ten.
ENOUGH_ERRORS = 30


@dataclass(frozen=True)
class Metrics:
    eer: float  # a fraction, on the ROC's convex hull
    min_dcf: float  # both costs are 1; divided by the cost of the better fixed decision
    act_dcf: float  # takes the scores as log-likelihood ratios, as `cllr` does
    cllr: float  # in bits
    min_cllr: float


def evaluate(scores: ArrayLike, is_target: ArrayLike, p_target: float = 0.01) -> Metrics:
    if not 0 < p_target < 1:
        raise InputError(f"p_target is {p_target}, but must lie between 0 and 1")
    targets, nontargets = sorted_by_class(scores, is_target)
    misses, false_alarms = hull_counts(targets, nontargets)
    p_miss, p_false_alarm = misses / len(targets), false_alarms / len(nontargets)
    threshold = np.log((1 - p_target) / p_target)
    actual = cost(np.mean(targets < threshold), np.mean(nontargets >= threshold), p_target)
    nats = softplus(-targets).mean(dtype=float) + softplus(nontargets).mean(dtype=float)
    return Metrics(
        eer=float(np.interp(0, p_miss - p_false_alarm, p_miss)),
        min_dcf=float(cost(p_miss, p_false_alarm, p_target).min()),
        act_dcf=float(actual),
        cllr=float(nats / 2 / np.log(2)),
        min_cllr=_min_cllr(np.diff(p_miss), -np.diff(p_false_alarm)),
    )


def cost(p_miss: np.ndarray, p_false_alarm: np.ndarray, p_target: float | np.ndarray) -> np.ndarray:
    """The Bayes error, as a multiple of that of the better fixed decision."""
    return (p_target * p_miss + (1 - p_target) * p_false_alarm) / np.minimum(p_target, 1 - p_target)


def fewest_errors(scores: ArrayLike, is_target: ArrayLike, p_target: float) -> dict[str, int]:
    """For `eer` and `min_dcf`: the misses or the false alarms at its threshold, whichever are fewer."""
    targets, nontargets = sorted_by_class(scores, is_target)
    misses, false_alarms = hull_counts(targets, nontargets)
    p_miss, p_false_alarm = misses / len(targets), false_alarms / len(nontargets)
    at_eer = min(np.interp(0, p_miss - p_false_alarm, errors) for errors in (misses, false_alarms))
    cheapest = cost(p_miss, p_false_alarm, p_target).argmin()
    return {"eer": round(at_eer), "min_dcf": int(min(misses[cheapest], false_alarms[cheapest]))}


def softplus(values: np.ndarray) -> np.ndarray:
    # Several times faster than np.logaddexp.
    return np.maximum(values, 0) + np.log1p(np.exp(-abs(values)))


def checked_labels(is_target: ArrayLike) -> np.ndarray:
    labels = np.asarray(is_target)
    if labels.dtype != bool and not np.isin(labels, (0, 1)).all():
        raise InputError("labels must be true and false, or 1 and 0")
    labels = labels.astype(bool, copy=False)
    if labels.all() or not labels.any():
        raise InputError(f"there are no {'non-target' if labels.any() else 'target'} trials")
    return labels


def sorted_by_class(scores: ArrayLike, is_target: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    values, labels = np.asarray(scores), checked_labels(is_target)
    if values.shape != labels.shape:
        raise InputError(f"there are {values.size} scores for {labels.size} labels")
    values = values if values.dtype == np.float32 else values.astype(float, copy=False)
    if np.isnan(values).any():
        raise InputError(f"score number {np.isnan(values).argmax() + 1} is NaN")
    return np.sort(values[labels]), np.sort(values[~labels])


def error_counts(targets: np.ndarray, nontargets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ROC's corners, from sorted scores: misses and false alarms with each target as the threshold."""
    thresholds, misses = np.unique(targets, return_index=True)
    false_alarms = len(nontargets) - np.searchsorted(nontargets, thresholds)
    return np.r_[0, misses, len(targets)], np.r_[len(nontargets), false_alarms, 0]


def hull_counts(targets: np.ndarray, nontargets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those of `error_counts` that lie on the ROC's convex hull.

    Quickhull, in exact integers. Its edges are the pools of the pool-adjacent-violators algorithm.
    """
    x, y = error_counts(targets, nontargets)
    corners, chords = [0, len(x) - 1], [(0, len(x) - 1)]
    while chords:
        a, b = chords.pop()
        height = (x[b] - x[a]) * (y[a:b] - y[a]) - (y[b] - y[a]) * (x[a:b] - x[a])
        if height.min() < 0:
            lowest = a + int(height.argmin())
            corners.append(lowest)
            chords += [(a, lowest), (lowest, b)]
    return x[sorted(corners)], y[sorted(corners)]


def _min_cllr(targets: np.ndarray, nontargets: np.ndarray) -> float:
    """From each pool's share of either class; the ratio of the two is its best likelihood ratio."""
    mixed = (targets > 0) & (nontargets > 0)
    t, n = targets[mixed], nontargets[mixed]
    return float(np.sum(t * np.log2(1 + n / t) + n * np.log2(1 + t / n)) / 2)
