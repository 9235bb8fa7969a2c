"""Simple measures of sound, and a speaker verifier that needs no training."""

import numpy as np

from farvox.audio import RATE
from farvox.evaluation import evaluate

EDGES = 700 * np.expm1(np.linspace(np.log1p(60 / 700), np.log1p(7000 / 700), 42))
BANDS = np.array([np.interp(np.fft.rfftfreq(512, 1 / RATE), EDGES[n : n + 3], [0, 1, 0]) for n in range(40)])


def decibels(samples):
    return 10 * np.log10(np.mean(np.square(samples, dtype=np.float64)))


def statistics(samples):
    """How the mel bands of the louder frames move together: blind to each band's mean and variance."""
    frames = np.lib.stride_tricks.sliding_window_view(samples, 400)[::160] * np.hamming(400)
    powers = np.abs(np.fft.rfft(frames, 512)) ** 2 @ BANDS.T
    loud = powers[powers.sum(axis=1) > 0.1 * powers.sum(axis=1).mean()]
    return np.corrcoef(np.log(loud).T)[np.triu_indices(40, 1)]


def equal_error_rate(enrols, tests):
    """Of cosine scores between two lists of (speaker, statistics)."""
    speakers, vectors = [], []
    for side in (enrols, tests):
        names, values = zip(*side, strict=True)
        centred = values - np.mean(values, axis=0)
        speakers.append(np.array(names))
        vectors.append(centred / np.linalg.norm(centred, axis=1, keepdims=True))
    return evaluate((vectors[0] @ vectors[1].T).ravel(), np.equal.outer(*speakers).ravel()).eer
