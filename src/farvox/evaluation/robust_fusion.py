"""A fusion that stays calibrated on other speakers than the few that it was fitted on.

A list's thousands of trials are no more evidence than its speakers, and some speakers' recordings match
no better than strangers'. A straight line through the others' scores is surest where it is most wrong.
"""

from dataclasses import dataclass

import numpy as np

from farvox import seeds
from farvox.evaluation.fusion import Fusion, checked_inputs
from farvox.evaluation.metrics import softplus

# Both are divided by the number of speakers. The second keeps weights finite where the classes separate.
PULL, RIDGE = 0.1, 1e-3
MOST_TRIALS = 100_000  # of each class
# The range from a normal distribution's first decile to its last, in deviations.
DECILE_RANGE = 2.56
# In deviations. One score further out would stall the search.
WILDEST = 100


def floor_for(speakers: np.ndarray, hard_speakers: float) -> float:
    """From each target trial's speaker: the log of the share that so many more speakers would have.

    With one, it is the chance that a new speaker is harder than all of these.
    """
    shares = np.bincount(speakers) / len(speakers)
    # Kish's effective number, which is lower where a few speakers have most of the trials.
    effective = 1 / (shares @ shares)
    return float(np.log(hard_speakers / (effective + hard_speakers)))


def fit_robust_fusion(
    inputs: np.ndarray,
    is_target: np.ndarray,
    speakers: np.ndarray,
    p_target: float,
    floor: float,
    streams: int,
) -> Fusion:
    """`inputs` has the streams' rows, then any of quality. `speakers` has each trial's enrolled speaker."""
    # Imported here because it takes longer than a plain fusion.
    from scipy.optimize import minimize

    labels = checked_inputs(inputs, is_target)
    targets, nontargets = _thinned(np.flatnonzero(labels)), _thinned(np.flatnonzero(~labels))
    trials = np.r_[targets, nontargets]
    chosen = inputs[:, trials].astype(float)
    low, centre, high = np.quantile(chosen, [0.1, 0.5, 0.9], axis=1)
    spread = np.where(high > low, (high - low) / DECILE_RANGE, 1)
    deviations = np.clip((chosen - centre[:, None]) / spread[:, None], -WILDEST, WILDEST)
    standardised = np.vstack([deviations, np.ones(len(trials))])

    _, owners, counts = np.unique(speakers[targets], return_inverse=True, return_counts=True)
    shares = np.r_[1 / (len(counts) * counts[owners]), np.full(len(nontargets), 1 / len(nontargets))]
    penalty = _penalty(streams, len(inputs)) / len(counts)
    objective = _Objective(standardised, labels[trials], shares, p_target, floor, penalty)
    start = np.where(np.arange(len(standardised)) < streams, 1 / streams, 0)
    solution = minimize(objective, start, jac=True, method="L-BFGS-B", tol=1e-10).x
    weights = solution[:-1] / spread
    return Fusion(weights, float(solution[-1] - weights @ centre), floor)


def _thinned(trials: np.ndarray) -> np.ndarray:
    if len(trials) <= MOST_TRIALS:
        return trials
    return np.sort(seeds.generator(0, "fusion").choice(trials, MOST_TRIALS, replace=False))


def _penalty(streams: int, inputs: int) -> np.ndarray:
    """Pulls the streams' weights towards each other, and those of quality towards zero."""
    pull = np.diag(np.append(np.ones(inputs), 0))
    pull[:streams, :streams] -= 1 / streams
    return PULL * pull + RIDGE * np.eye(inputs + 1)


@dataclass(frozen=True)
class _Objective:
    """The normalised cross-entropy at the priors of Cllr and of the detection cost, plus the penalty."""

    inputs: np.ndarray
    is_target: np.ndarray
    shares: np.ndarray  # of each trial in its class
    p_target: float
    floor: float
    penalty: np.ndarray

    def __call__(self, solution: np.ndarray) -> tuple[float, np.ndarray]:
        above = solution @ self.inputs - self.floor
        lift, signs = softplus(above), np.where(self.is_target, -1, 1)
        value, slopes = solution @ self.penalty @ solution / 2, np.zeros(len(above))
        for p in (0.5, self.p_target):
            entropy = -p * np.log(p) - (1 - p) * np.log1p(-p)
            weights = self.shares * np.where(self.is_target, p, 1 - p) / (2 * entropy)
            losses = softplus(signs * (self.floor + lift + np.log(p / (1 - p))))
            value += weights @ losses
            slopes += weights * signs * _slope(losses)
        return float(value), self.penalty @ solution + self.inputs @ (slopes * _slope(lift))


def _slope(softplus_values: np.ndarray) -> np.ndarray:
    """The derivative of softplus, from its value."""
    return -np.expm1(-softplus_values)
