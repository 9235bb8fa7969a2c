"""Batch norm's passes over flat arrays.

`constants` and the sums that come back have a column for each channel. A pass repeats them to a long line, so
that its loop vectorises however few the channels are.

Throughout, hidden = max(values + bias, floor): a ReLU if the floor is 0, and none if it is minus infinity.
"""

import numpy as np
from numba import njit

LINE = 512
kernel = njit(cache=True, nogil=True, fastmath={"contract"})


@kernel
def _at_least(value: float, floor: float) -> float:
    """Keeps NaN, so that a run that has diverged is noticed."""
    return floor if value < floor else value


@kernel
def _line(constants: np.ndarray) -> np.ndarray:
    rows, channels = constants.shape
    line = np.empty((rows, -(-LINE // channels) * channels), np.float32)
    for row in range(rows):
        for start in range(0, line.shape[1], channels):
            for i in range(channels):
                line[row, start + i] = constants[row, i]
    return line


@kernel
def _by_channel(line: np.ndarray, channels: int) -> np.ndarray:
    sums = np.zeros((len(line), channels))
    for row in range(len(line)):
        for start in range(0, line.shape[1], channels):
            for i in range(channels):
                sums[row, i] += line[row, start + i]
    return sums


@kernel
def moments(values: np.ndarray, floor: float, constants: np.ndarray) -> np.ndarray:
    """The sums of hidden and of its square."""
    line = _line(constants)
    sums = np.zeros((2, line.shape[1]))
    bias, firsts, seconds = line[0], sums[0], sums[1]
    for start in range(0, len(values), len(bias)):
        part = values[start : start + len(bias)]
        for i in range(len(part)):
            hidden = np.float64(_at_least(part[i] + bias[i], floor))
            firsts[i] += hidden
            seconds[i] += hidden * hidden
    return _by_channel(sums, constants.shape[1])


@kernel
def scale_and_shift(
    values: np.ndarray,
    floor: float,
    constants: np.ndarray,
    residual: np.ndarray | None,
    last_floor: float,
    result: np.ndarray,
) -> None:
    line = _line(constants[:3])
    bias, scale, shift = line[0], line[1], line[2]
    for start in range(0, len(values), len(bias)):
        span = slice(start, start + len(bias))
        part, target = values[span], result[span]
        added = part if residual is None else residual[span]
        for i in range(len(part)):
            value = _at_least(part[i] + bias[i], floor) * scale[i] + shift[i]
            target[i] = _at_least(value if residual is None else value + added[i], last_floor)


@kernel
def gradient_sums(
    values: np.ndarray, floor: float, constants: np.ndarray, gradient: np.ndarray
) -> np.ndarray:
    """Of the gradient, and of its product with hidden's deviation from its mean."""
    line = _line(constants)
    sums = np.zeros(line.shape, np.float32)
    bias, mean, plain, weighted = line[0], line[1], sums[0], sums[1]
    for start in range(0, len(values), len(bias)):
        span = slice(start, start + len(bias))
        part, given = values[span], gradient[span]
        for i in range(len(part)):
            deviation, value = _at_least(part[i] + bias[i], floor) - mean[i], given[i]
            plain[i] += value
            weighted[i] += value * deviation
    return _by_channel(sums, constants.shape[1])


@kernel
def pass_back(
    values: np.ndarray, floor: float, constants: np.ndarray, gradient: np.ndarray, result: np.ndarray
) -> np.ndarray:
    """Fills in the gradient of the values, and returns its sum."""
    line = _line(constants)
    sums = np.zeros((1, line.shape[1]), np.float32)
    bias, scale, slope, offset, total = line[0], line[1], line[2], line[3], sums[0]
    for start in range(0, len(values), len(bias)):
        span = slice(start, start + len(bias))
        part, given, target = values[span], gradient[span], result[span]
        for i in range(len(part)):
            hidden = part[i] + bias[i]
            value = given[i] * scale[i] + hidden * slope[i] + offset[i]
            value = np.float32(0) if hidden <= floor else value
            target[i] = value
            total[i] += value
    return _by_channel(sums, constants.shape[1])
