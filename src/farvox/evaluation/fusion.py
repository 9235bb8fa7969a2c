"""Linear fusion by prior-weighted logistic regression. With one stream it is calibration."""

from dataclasses import dataclass

import numpy as np

from farvox.errors import InputError
from farvox.evaluation.metrics import checked_labels

# Relative to each stream's spread. It keeps the weights finite where streams repeat or separate the classes.
RIDGE = 1e-10
BLOCK_TRIALS = 4096
PILOT_TRIALS = 50_000
# A search ends with a step that promises less than this share of the objective. The pilot starts far away,
# where one wild score can make the steps tiny; after it, each step squares the error.
PILOT_TOLERANCE, TOLERANCE = 1e-12, 1e-5

Expansion = tuple[float, np.ndarray, np.ndarray]  # value, gradient, Hessian


@dataclass(frozen=True)
class Fusion:
    weights: np.ndarray
    offset: float
    floor: float | None = None  # the log-likelihood ratio that low scores level off at

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        """Log-likelihood ratios from streams x trials."""
        ratios = np.einsum("s,st->t", self.weights, scores) + self.offset
        return ratios if self.floor is None else np.logaddexp(ratios, self.floor)


def checked_inputs(scores: np.ndarray, is_target: np.ndarray) -> np.ndarray:
    """The labels, as booleans."""
    labels = checked_labels(is_target)
    if not np.isfinite([scores.min(), scores.max()]).all():
        raise InputError("a score is not a finite number")
    return labels


def fit_fusion(scores: np.ndarray, is_target: np.ndarray, p_target: float) -> Fusion:
    """`scores` is streams x trials."""
    labels = checked_inputs(scores, is_target)
    classes = [_chosen(scores, labels), _chosen(scores, ~labels)]
    pilots = [trials[:, :: max(1, trials.shape[1] // PILOT_TRIALS)].copy() for trials in classes]
    low, centre, high = np.quantile(np.hstack(pilots, dtype=float), [0.1, 0.5, 0.9], axis=1)
    ridge = RIDGE * np.append(np.where(high > low, high - low, 1) ** 2, 1)

    # A thinned list brings the search so near that the whole list needs only a few steps.
    solution = np.zeros(len(scores) + 1)
    for trials, tolerance in ((pilots, PILOT_TOLERANCE), (classes, TOLERANCE)):
        solution = _newton(_Objective(trials, centre, ridge, p_target), solution, tolerance)
    weights = solution[:-1]
    return Fusion(weights, float(solution[-1] - weights @ centre))


def _chosen(scores: np.ndarray, mask: np.ndarray) -> np.ndarray:
    # Several times faster than scores[:, mask].
    chosen = np.empty((len(scores), np.count_nonzero(mask)), scores.dtype)
    for row, stream in zip(chosen, scores, strict=True):
        row[:] = stream[mask]
    return chosen


@dataclass(frozen=True)
class _Objective:
    classes: list[np.ndarray]  # targets, non-targets
    centre: np.ndarray
    ridge: np.ndarray
    p_target: float

    def __call__(self, solution: np.ndarray) -> Expansion:
        """Summed over blocks that stay in the processor's cache. The solution's last item is the offset."""
        value, gradient, hessian = self.ridge @ solution**2 / 2, self.ridge * solution, np.diag(self.ridge)
        p, buffer = self.p_target, np.ones((len(solution), BLOCK_TRIALS))
        for trials, sign, prior in ((self.classes[0], -1, p), (self.classes[1], 1, 1 - p)):
            weight = prior / trials.shape[1]
            for first in range(0, trials.shape[1], BLOCK_TRIALS):
                block = trials[:, first : first + BLOCK_TRIALS]
                inputs = buffer[:, : block.shape[1]]
                inputs[:-1] = block
                inputs[:-1] -= self.centre[:, None]
                loss, slopes, curvatures = _softplus(sign * (solution @ inputs + np.log(p / (1 - p))))
                value += weight * loss
                gradient += sign * weight * (inputs @ slopes)
                hessian += weight * ((inputs * curvatures) @ inputs.T)
        return float(value), gradient, hessian


def _softplus(values: np.ndarray) -> Expansion:
    """The sum of log(1 + exp(values)), and each term's two derivatives, from one exponential."""
    small = np.exp(-abs(values))
    large_share = 1 / (1 + small)
    small_share = small * large_share
    total = np.maximum(values, 0).sum() + np.log1p(small).sum()
    return total, np.where(values > 0, large_share, small_share), small_share * large_share


def _newton(objective: _Objective, solution: np.ndarray, tolerance: float) -> np.ndarray:
    value, gradient, hessian = objective(solution)
    for _ in range(200):
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < tolerance * value:
            return solution - step
        while (attempt := objective(solution - step))[0] > value:
            step /= 2
        solution = solution - step
        value, gradient, hessian = attempt
    raise InputError("the fusion does not converge")
