"""Linear fusion by prior-weighted logistic regression. With one stream it is calibration."""

from dataclasses import dataclass

import numpy as np

from farvox.errors import InputError
from farvox.evaluation.metrics import checked_labels, softplus

# On standardised scores. It keeps the weights finite where streams repeat or separate the classes.
RIDGE = 1e-9
BLOCK_TRIALS = 8192
PILOT_TRIALS = 50_000
TOLERANCE = 1e-12


@dataclass(frozen=True)
class Fusion:
    weights: np.ndarray
    offset: float

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        """Log-likelihood ratios from streams x trials."""
        return np.einsum("s,st->t", self.weights, scores) + self.offset


def fit_fusion(scores: np.ndarray, is_target: np.ndarray, p_target: float) -> Fusion:
    """`scores` is streams x trials."""
    labels = checked_labels(is_target)
    if not np.isfinite(scores).all():
        raise InputError("a score is not a finite number")
    classes = [np.compress(labels, scores, axis=1), np.compress(~labels, scores, axis=1)]
    pilots = [trials[:, :: max(1, trials.shape[1] // PILOT_TRIALS)] for trials in classes]
    sample = np.hstack(pilots, dtype=float)
    centre, scale = sample.mean(axis=1), sample.std(axis=1)
    scale[scale == 0] = 1

    # A thinned list brings the search so near that the whole list needs only a few steps.
    solution = np.zeros(len(scores) + 1)
    for trials in (pilots, classes):
        solution = _newton(_Objective(trials, centre, scale, p_target), solution)
    weights = solution[:-1] / scale
    return Fusion(weights, float(solution[-1] - weights @ centre))


@dataclass(frozen=True)
class _Objective:
    classes: list[np.ndarray]  # targets, non-targets
    centre: np.ndarray
    scale: np.ndarray
    p_target: float

    def __call__(self, solution: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """Value, gradient and Hessian, summed over blocks that stay in the processor's cache."""
        value, gradient = RIDGE / 2 * solution @ solution, RIDGE * solution
        hessian = RIDGE * np.eye(len(solution))
        prior_log_odds = np.log(self.p_target / (1 - self.p_target))
        for trials, sign, prior in zip(
            self.classes, (-1, 1), (self.p_target, 1 - self.p_target), strict=True
        ):
            weight = prior / trials.shape[1]
            for first in range(0, trials.shape[1], BLOCK_TRIALS):
                block = trials[:, first : first + BLOCK_TRIALS]
                inputs = np.ones((len(solution), block.shape[1]))
                np.subtract(block, self.centre[:, None], out=inputs[:-1])
                inputs[:-1] *= 1 / self.scale[:, None]
                wrongness = sign * (solution @ inputs + prior_log_odds)
                losses = softplus(wrongness)
                errors = np.exp(wrongness - losses)
                value += weight * losses.sum()
                gradient += sign * weight * (inputs @ errors)
                hessian += weight * (inputs * (errors * (1 - errors))) @ inputs.T
        return float(value), gradient, hessian


def _newton(objective: _Objective, solution: np.ndarray) -> np.ndarray:
    value, gradient, hessian = objective(solution)
    for _ in range(200):
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < TOLERANCE:
            return solution - step
        while (attempt := objective(solution - step))[0] > value:
            step /= 2
            if gradient @ step < TOLERANCE:
                return solution
        solution = solution - step
        value, gradient, hessian = attempt
    raise InputError("the fusion does not converge")
