"""Convolution with a room's impulse response, after Kaldi's wav-reverberate."""

import math

import numpy as np

# numpy's FFT is twice as fast on rows that come in fours, and on lengths with small factors.
ROWS = 4
SIZE_FACTORS = (8, 9, 10, 12, 15, 16)
# Blocks about this many times the response's length waste little on their overlap, and still fit the cache.
RESPONSES_PER_BLOCK = 5
SHORTEST_STEP = 4096


def reverberate(samples: np.ndarray, response: np.ndarray) -> np.ndarray:
    """Aligned with `samples`, and of their length and power."""
    # The absolute peak: Kaldi's signed maximum misplaces an inverted response.
    delay = int(abs(response).argmax())
    length, overlap = len(samples), len(response) - 1
    groups = math.ceil(length / ROWS / max(RESPONSES_PER_BLOCK * overlap, SHORTEST_STEP))
    size = _fast_size(math.ceil(length / (groups * ROWS)) + overlap)
    step = size - overlap

    # Overlap-save. With its default `norm`, numpy would compute in float64.
    padded = np.zeros(groups * ROWS * step + overlap, np.float32)
    padded[overlap - delay :][:length] = samples
    blocks = np.lib.stride_tricks.sliding_window_view(padded, size)[::step].reshape(groups, ROWS, size)
    room = np.fft.rfft(response / response[delay], size, norm="ortho")
    convolved = np.empty((groups, ROWS, step), np.float32)
    for group, rows in enumerate(blocks):
        spectra = np.fft.rfft(rows, norm="ortho")
        spectra *= room
        convolved[group] = np.fft.irfft(spectra, size, norm="ortho")[:, overlap:]
    wet = convolved.ravel()[:length]
    wet *= gain_to(wet, power(samples))
    return wet


def power(samples: np.ndarray) -> float:
    return float(np.square(samples).mean())


def gain_to(samples: np.ndarray, wanted_power: float) -> np.float32:
    found = power(samples)
    return np.float32((wanted_power / found) ** 0.5 if found else 0)


def _fast_size(least: int) -> int:
    unit = 1 << max(least.bit_length() - 4, 0)
    return next(factor * unit for factor in SIZE_FACTORS if factor * unit >= least)
