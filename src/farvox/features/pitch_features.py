"""Kaldi's three processed pitch values (process-kaldi-pitch-feats --delta-pitch-noise-stddev=0)."""

import math

import numpy as np
from numba import njit

from farvox.features.framing import Overlap, as_signal
from farvox.features.pitch_search import DECIMATION, LAGS, LOW_PASS, LOW_PASS_LEAD, downsample, search

NORMALISATION_CONTEXT = 75
_LOG_PITCH = -np.log(LAGS.astype(np.float64))
_TRAILING_ZEROS = np.zeros(len(LOW_PASS) - LOW_PASS_LEAD - 1, np.float32)


def pitch(samples: np.ndarray) -> np.ndarray:
    """Frames x (voicing, normalised log pitch, delta log pitch), from samples in [-1, 1] at 16 kHz.

    As in Kaldi, there may be one frame more than `fbank` gives.
    """
    tracker = PitchTracker()
    tracker.add(as_signal(samples))
    return process(*tracker.finish())


class PitchTracker:
    """Takes a recording block by block. The search needs the whole signal's variance, so it runs last."""

    def __init__(self) -> None:
        self._overlap = Overlap(len(LOW_PASS), DECIMATION, LOW_PASS_LEAD)
        self._signal = bytearray()

    def add(self, block: np.ndarray) -> None:
        self._signal += downsample(self._overlap.extend(block)).data

    def finish(self) -> tuple[np.ndarray, np.ndarray]:
        """Each frame's index into LAGS, and its correlation."""
        self.add(_TRAILING_ZEROS)
        signal, self._signal = self._signal, bytearray()
        return search(np.frombuffer(signal, np.float32))


@njit(cache=True)
def process(states: np.ndarray, correlations: np.ndarray) -> np.ndarray:
    frames = len(states)
    log_pitch = _LOG_PITCH[states]
    weights, weighted = np.zeros(frames + 1), np.zeros(frames + 1)
    for t in range(frames):
        voicing = _probability_of_voicing(correlations[t])
        weights[t + 1] = weights[t] + voicing
        weighted[t + 1] = weighted[t] + voicing * log_pitch[t]

    values = np.empty((frames, 3), np.float32)
    for t in range(frames):
        first, end = max(t - NORMALISATION_CONTEXT, 0), min(t + NORMALISATION_CONTEXT + 1, frames)
        values[t, 0] = 2 * ((1.0001 - min(max(correlations[t], -1), 1)) ** 0.15 - 1)
        local_mean = (weighted[end] - weighted[first]) / (weights[end] - weights[first])
        values[t, 1] = 2 * (log_pitch[t] - local_mean)
        # A regression slope over five frames divides by 10, and Kaldi scales it by 10.
        slope = 0.0
        for step in (1, 2):
            slope += step * (log_pitch[min(t + step, frames - 1)] - log_pitch[max(t - step, 0)])
        values[t, 2] = slope
    return values


@njit
def _probability_of_voicing(correlation: float) -> float:
    n = min(abs(correlation), 1)
    near_one = 5.4 * math.exp(7.5 * (n - 1)) + 4.2 * math.exp(20 * (n - 1))
    log_odds = -5.2 + 4.8 * n - 2 * math.exp(-10 * n) + near_one
    return 1 / (1 + math.exp(-log_odds))
