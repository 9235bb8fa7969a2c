"""Kaldi's sliding mean and variance normalisation (apply-cmvn-sliding --center=true)."""

import numpy as np
from numba import njit

VARIANCE_FLOOR = 1e-10


@njit(cache=True, error_model="numpy")
def sliding_cmvn(features: np.ndarray, window: int, variance: bool, keep: np.ndarray) -> np.ndarray:
    """The frames marked in `keep`, normalised by all frames of a window that shifts to fit at the edges."""
    frames, columns = features.shape
    window = min(window, frames)
    sums, squares = np.zeros(columns), np.zeros(columns)
    for t in range(window):
        for c in range(columns):
            sums[c] += features[t, c]
            squares[c] += np.float64(features[t, c]) ** 2

    normalised = np.empty((keep.sum(), columns), np.float32)
    means, scales = np.empty(columns), np.ones(columns, np.float32)
    first = written = 0
    moved = True
    for t in range(frames):
        if t - window // 2 > first and first + window < frames:
            for c in range(columns):
                old, new = np.float64(features[first, c]), np.float64(features[first + window, c])
                sums[c] += new - old
                squares[c] += new * new - old * old
            first += 1
            moved = True
        if not keep[t]:
            continue
        if moved:
            for c in range(columns):
                means[c] = sums[c] * (1 / window)
            for c in range(columns if variance else 0):
                spread = max(squares[c] * (1 / window) - means[c] ** 2, VARIANCE_FLOOR)
                scales[c] = np.float32(1) / np.sqrt(np.float32(spread))
            moved = False
        for c in range(columns):
            normalised[written, c] = (features[t, c] - means[c]) * scales[c]
        written += 1
    return normalised
