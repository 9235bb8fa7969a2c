"""Convolution with rooms' impulse responses, after Kaldi's wav-reverberate."""

import math
from collections.abc import Sequence
from types import ModuleType
from typing import Any

import numpy as np

# Of numpy or torch, whichever `xp` is. Stored copies are spared torch's start-up, and training its device.
Array = Any

# FFTs are up to twice as fast on rows that come in fours, and on lengths with small factors.
ROWS = 4
SIZE_FACTORS = (8, 9, 10, 12, 15, 16)
# Blocks about this many times the response's length waste little on their overlap, and still fit the cache.
RESPONSES_PER_BLOCK = 5
SHORTEST_STEP = 4096


def aligned(responses: Sequence[np.ndarray], length: int) -> tuple[np.ndarray, int]:
    """One row each, as far as it can be heard within `length` samples; and where all their peaks of 1 lie."""
    # The absolute peak: Kaldi's signed maximum misplaces an inverted response.
    peaks = [int(abs(response).argmax()) for response in responses]
    tails = [min(len(response) - peak, length) for response, peak in zip(responses, peaks, strict=True)]
    delay = max(peaks, default=0)
    rooms = np.zeros((len(responses), delay + max(tails, default=0)), np.float32)
    for room, response, peak, tail in zip(rooms, responses, peaks, tails, strict=True):
        room[delay - peak : delay + tail] = response[: peak + tail] / response[peak]
    return rooms, delay


def convolve(waves: Array, rooms: Array, delay: int, xp: ModuleType) -> Array:
    """Each wave in its own room, up to a gain: aligned with the wave, and of its length."""
    (count, length), overlap = waves.shape, rooms.shape[1] - 1
    rows = math.ceil(ROWS / count)
    groups = math.ceil(length / rows / max(RESPONSES_PER_BLOCK * overlap, SHORTEST_STEP))
    size = _fast_size(math.ceil(length / (groups * rows)) + overlap)
    step = size - overlap

    # Overlap-save. With its default `norm`, numpy would compute in float64.
    padded = xp.zeros((count, groups * rows * step + overlap), dtype=xp.float32, device=waves.device)
    padded[:, overlap - delay : overlap - delay + length] = waves
    room_spectra = xp.fft.rfft(rooms, size, norm="ortho")[:, None]
    convolved = xp.empty((count, groups, rows, step), dtype=xp.float32, device=waves.device)
    for group in range(groups):
        starts = range(group * rows * step, (group + 1) * rows * step, step)
        spectra = xp.fft.rfft(
            xp.stack([padded[:, start : start + size] for start in starts], 1), norm="ortho"
        )
        spectra *= room_spectra
        convolved[:, group] = xp.fft.irfft(spectra, size, norm="ortho")[..., overlap:]
    return convolved.reshape(count, -1)[:, :length]


def _fast_size(least: int) -> int:
    unit = 1 << max(least.bit_length() - 4, 0)
    return next(factor * unit for factor in SIZE_FACTORS if factor * unit >= least)
