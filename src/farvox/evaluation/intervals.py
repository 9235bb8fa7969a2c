"""95 % intervals from a bootstrap's standard errors. Percentiles cover too little with few speakers."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

CONFIDENCE = 0.95
FEWEST_SPEAKERS = 5

Interval = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    """A figure between 0 and 1. Two that are compared must come from the same resamples."""

    value: float
    resampled: np.ndarray
    speakers: int

    def interval(self) -> Interval | None:
        """None if the figure never varies, as without errors: that shows no certainty."""
        if not np.ptp(self.resampled):
            return None
        # On this scale a rate's spread depends little on its size.
        value, resampled = _angle(self.value), _angle(self.resampled)
        # Both metrics choose their thresholds on the list itself, which flatters them.
        centre = value - (resampled.mean() - value)
        margin = self._reach * resampled.std()
        low, high = np.sin(np.clip([centre - margin, centre + margin], 0, np.pi / 2)) ** 2
        return min(float(low), self.value), max(float(high), self.value)

    def difference(self, other: "Estimate") -> Interval:
        """Of this figure less the other."""
        margin = self._reach * float(np.std(self.resampled - other.resampled))
        return self.value - other.value - margin, self.value - other.value + margin

    def ratio(self, other: "Estimate") -> Interval | None:
        """Fieller's interval, which holds 1 just when `difference` holds 0. None if the other may be 0."""
        values = np.array([self.value, other.value])
        spread = self._reach**2 * np.cov(self.resampled, other.resampled, bias=True)
        (ours, shared), (_, theirs) = np.outer(values, values) - spread
        if theirs <= 0:
            return None
        margin = math.sqrt(max(0, shared**2 - ours * theirs))
        return max(0.0, float((shared - margin) / theirs)), float((shared + margin) / theirs)

    @property
    def _reach(self) -> float:
        """Student's t, and the factor by which a bootstrap understates a standard error."""
        freedom = self.speakers - 1
        return float(stdtrit(freedom, (1 + CONFIDENCE) / 2)) * math.sqrt(self.speakers / freedom)


def _angle(rates: float | np.ndarray) -> np.ndarray:
    return np.arcsin(np.sqrt(np.clip(rates, 0, 1)))
