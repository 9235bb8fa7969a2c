"""EER and minDCF on lists whose speakers are drawn again, with replacement.

A speaker who is drawn m times brings m copies of their target trials, and meets one who is drawn n times in
m * n copies of their non-target trials. So a resample is a weight for each trial, and needs no sorting.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtri

from farvox import seeds
from farvox.evaluation.metrics import cost, error_counts, hull_counts, sorted_by_class

RESAMPLES = 1000
# Beyond this, speakers are dealt into as many random groups, which vary as much but take less memory.
MOST_SPEAKERS = 2000
# Besides those of the list's own convex hull.
MOST_THRESHOLDS = 200
ROWS_AT_ONCE = 2048


@dataclass(frozen=True)
class Bootstrap:
    """Resamples of one list. They do not depend on scores, so systems can be compared on each."""

    is_target: np.ndarray
    speaker: np.ndarray  # of each trial's enrolment
    first: np.ndarray  # each trial's rows of `copies`
    second: np.ndarray
    copies: np.ndarray  # speakers x resamples, and a row of ones for trials that have no second speaker

    @classmethod
    def of(cls, enrol: np.ndarray, test: np.ndarray, is_target: np.ndarray, seed: int) -> Self:
        """`enrol` and `test` number each trial's speakers from 0, without gaps."""
        rng, speakers = seeds.generator(seed, "bootstrap"), int(max(enrol.max(), test.max())) + 1
        count = min(speakers, MOST_SPEAKERS)
        group = (rng.permutation(speakers) % count).astype(np.int16)
        drawn = rng.multinomial(count, np.full(count, 1 / count), RESAMPLES)
        copies = np.ones((count + 1, RESAMPLES), np.float32)
        copies[:count] = drawn.T
        first, second = group[enrol], group[test]
        return cls(is_target, enrol, first, np.where(first == second, count, second), copies)

    def __getitem__(self, trials: np.ndarray) -> Self:
        """The same resamples, of some trials."""
        by_trial = self.is_target, self.speaker, self.first, self.second
        is_target, speaker, first, second = (values[trials] for values in by_trial)
        return type(self)(is_target, speaker, first, second, self.copies)

    @property
    def speakers(self) -> int:
        """Those with target trials."""
        return len(np.unique(self.speaker[self.is_target]))

    def metrics(self, scores: np.ndarray, p_target: float) -> dict[str, np.ndarray]:
        """`eer` and `min_dcf` of each resample that has both classes."""
        thresholds = _thresholds(*sorted_by_class(scores, self.is_target))
        bins = len(thresholds) + 1
        cells = np.searchsorted(thresholds, scores, side="right").astype(np.int32)
        cells[self.is_target] += bins
        counts = self._count(cells, 2 * bins).T.reshape(-1, 2, bins)
        counts = counts[counts.any(axis=2).all(axis=1)]

        below = np.cumulative_sum(counts, axis=2, include_initial=True)
        below /= below[:, :, -1:].copy()
        p_miss, p_false_alarm = below[:, 1], 1 - below[:, 0]
        min_dcf = cost(p_miss, p_false_alarm, p_target).min(axis=1)
        return {"eer": _equal_errors(p_miss, p_false_alarm), "min_dcf": min_dcf}

    def _count(self, cells: np.ndarray, count: int) -> np.ndarray:
        """The trials in each cell, by resample. Those of one cell and first speaker are summed first."""
        size = len(self.copies)
        places = (cells * size + self.first, self.second)
        pairs = csr_array((np.ones(len(cells), np.float32), places), shape=(count * size, size))
        used = np.flatnonzero(np.diff(pairs.indptr))
        totals = np.zeros((count, self.copies.shape[1]))
        for start in range(0, len(used), ROWS_AT_ONCE):
            rows = used[start : start + ROWS_AT_ONCE]
            cell, first = np.divmod(rows, size)
            weights = pairs[rows] @ self.copies
            weights *= self.copies[first]
            by_cell = csr_array((np.ones(len(rows), np.float32), (cell - cell[0], np.arange(len(rows)))))
            totals[cell[0] : cell[-1] + 1] += by_cell @ weights
        return totals


def _thresholds(targets: np.ndarray, nontargets: np.ndarray) -> np.ndarray:
    """Every corner of a short ROC. Of a long one, its hull and even steps along its DET curve."""
    misses, false_alarms = (errors[1:-1] for errors in error_counts(targets, nontargets))
    if len(misses) <= MOST_THRESHOLDS:
        return targets[misses]
    along = ndtri((misses + 0.5) / (len(targets) + 1)) - ndtri((false_alarms + 0.5) / (len(nontargets) + 1))
    steps = np.searchsorted(along, np.linspace(along[0], along[-1], MOST_THRESHOLDS))
    on_hull = hull_counts(targets, nontargets)[0][:-1]
    return targets[np.union1d(misses[steps], on_hull)]


def _equal_errors(p_miss: np.ndarray, p_false_alarm: np.ndarray) -> np.ndarray:
    """Where each row's convex hull crosses the diagonal: a chord across it sinks until no point is below."""
    rows, excess = np.arange(len(p_miss)), p_miss - p_false_alarm
    left, right = np.zeros_like(rows), np.full_like(rows, p_miss.shape[1] - 1)
    while True:
        slope = (p_miss[rows, right] - p_miss[rows, left]) / (excess[rows, right] - excess[rows, left])
        # Where a line of the chord's slope through each point would cross the diagonal.
        crossings = p_miss - slope[:, None] * excess
        lowest = crossings.argmin(axis=1)
        sinks = crossings[rows, lowest] < crossings[rows, left] - 1e-12
        if not sinks.any():
            return crossings[rows, left]
        is_left = excess[rows, lowest] < 0
        left, right = np.where(sinks & is_left, lowest, left), np.where(sinks & ~is_left, lowest, right)
