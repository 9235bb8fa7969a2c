"""Moves activations into Winograd's domain and back.

An image is batch x time x frequency x channels. A band is four of its times, `dilation` apart, given as a
recording and a first time. Tiles are points x tiles x channels: a band is one tile of 6 points if the kernel
spans time alone, and else one of 36 points for every four frequencies.
"""

import numpy as np
from numba import njit

from farvox.nets.cpu.transforms import LANES, OUTPUTS, POINTS, by_a, by_a_transposed, by_b_transposed


@njit(cache=True, nogil=True)
def to_tiles(
    image: np.ndarray, lengths: np.ndarray, bands: np.ndarray, dilation: int, halo: bool, tiles: np.ndarray
) -> None:
    """With a `halo` of neighbours, as the input of a convolution. Without, as the gradient of its output."""
    _, times, bins, channels = image.shape
    row, point = bins * channels, tiles.shape[1] * channels
    across, is_flat = tiles.shape[1] // len(bands), len(tiles) == POINTS
    # A band after the transform along time, with zeros on either side.
    strip = np.zeros((POINTS, (OUTPUTS * across + 2) * channels), np.float32)
    line = strip.shape[1]
    for band in range(len(bands)):
        recording, time = bands[band, 0], bands[band, 1] - halo * dilation
        start, stride = (recording * times + time) * row, dilation * row
        first, last = int(time < 0), -((time - lengths[recording]) // dilation)
        if is_flat:
            _spread(halo, row, image, start, stride, first, last, tiles, band * row, point)
            continue
        _spread(halo, row, image, start, stride, first, last, strip, channels, line)
        for i in range(POINTS):
            for tile in range(across):
                start = i * line + (OUTPUTS * tile + 1 - halo) * channels
                place = POINTS * i * point + (band * across + tile) * channels
                _spread(halo, channels, strip, start, channels, 0, POINTS, tiles, place, point)


@njit(cache=True, nogil=True)
def from_tiles(tiles: np.ndarray, bands: np.ndarray, dilation: int, image: np.ndarray) -> None:
    _, times, bins, channels = image.shape
    row, point = bins * channels, tiles.shape[1] * channels
    across, is_flat = tiles.shape[1] // len(bands), len(tiles) == POINTS
    strip = np.empty((POINTS, OUTPUTS * across * channels), np.float32)
    line = strip.shape[1]
    for band in range(len(bands)):
        recording, time = bands[band, 0], bands[band, 1]
        place, rows = (recording * times + time) * row, -((time - times) // dilation)
        if is_flat:
            _gather(row, tiles, band * row, point, image, place, dilation * row, rows)
            continue
        for i in range(POINTS):
            for tile in range(across):
                start = POINTS * i * point + (band * across + tile) * channels
                spot = i * line + OUTPUTS * tile * channels
                _gather(channels, tiles, start, point, strip, spot, channels, OUTPUTS)
        _gather(row, strip, 0, line, image, place, dilation * row, rows)


@njit(forceinline=True)
def _spread(
    halo: bool,
    count: int,
    source: np.ndarray,
    start: int,
    stride: int,
    first: int,
    last: int,
    target: np.ndarray,
    place: int,
    step: int,
) -> None:
    """To six runs of `count` values. The last vector may overlap the one before it."""
    for vector in range((count + LANES - 1) // LANES):
        at = min(vector * LANES, count - LANES)
        if halo:
            by_b_transposed(source, start + at, stride, first, last, target, place + at, step, POINTS)
        else:
            by_a(source, start + at, stride, first, last, target, place + at, step, POINTS)


@njit(forceinline=True)
def _gather(
    count: int,
    source: np.ndarray,
    start: int,
    stride: int,
    target: np.ndarray,
    place: int,
    step: int,
    rows: int,
) -> None:
    """From six runs of `count` values."""
    for vector in range((count + LANES - 1) // LANES):
        at = min(vector * LANES, count - LANES)
        by_a_transposed(source, start + at, stride, 0, POINTS, target, place + at, step, rows)
