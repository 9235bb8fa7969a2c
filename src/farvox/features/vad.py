"""Kaldi's energy-based voice activity detection (compute-vad)."""

import numpy as np
from numba import njit

from farvox.features.framing import FRAME_LENGTH, FRAME_SHIFT, KALDI_SCALE

FLOOR = float(np.finfo(np.float32).eps)


@njit(cache=True, fastmath=True)
def frame_energy(samples: np.ndarray) -> np.ndarray:
    """Each frame's sum of squares about its own mean. Its log is column 0 of Kaldi's MFCC."""
    energy = np.empty(max(0, (len(samples) - FRAME_LENGTH) // FRAME_SHIFT + 1), np.float32)
    for t in range(len(energy)):
        start = t * FRAME_SHIFT
        # Measured from the first sample, a constant signal has no energy at all despite rounding.
        origin = samples[start]
        total = squares = np.float32(0)
        for i in range(FRAME_LENGTH):
            value = samples[np.uintp(start + i)] - origin
            total += value
            squares += value * value
        energy[t] = max(squares - np.float64(total) ** 2 / FRAME_LENGTH, 0) * KALDI_SCALE**2
    return energy


@njit(cache=True)
def voiced_frames(
    energy: np.ndarray, threshold: float, mean_scale: float, context: int, proportion: float
) -> np.ndarray:
    """True where at least `proportion` of the frames within `context` are loud."""
    log_energy = np.log(np.maximum(energy, np.float32(FLOOR)))
    loud = log_energy > threshold + mean_scale * log_energy.astype(np.float64).mean()
    voiced = np.empty(len(loud), np.bool_)
    for t in range(len(loud)):
        first, end = max(t - context, 0), min(t + context + 1, len(loud))
        count = 0
        for near in range(first, end):
            count += loud[near]
        voiced[t] = count >= np.float32(end - first) * np.float32(proportion)
    return voiced
