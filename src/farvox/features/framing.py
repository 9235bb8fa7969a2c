"""Frames of 25 ms every 10 ms, with Kaldi's snipped edges."""

import numpy as np

from farvox.audio import FULL_SCALE

FRAME_LENGTH = 400
FRAME_SHIFT = 160
# Kaldi keeps samples in the range of 16-bit integers.
KALDI_SCALE = float(FULL_SCALE)


def frame_count(samples: int, length: int = FRAME_LENGTH, shift: int = FRAME_SHIFT) -> int:
    return max(0, (samples - length) // shift + 1)


def samples_in(frames: int) -> int:
    return (frames - 1) * FRAME_SHIFT + FRAME_LENGTH


def as_signal(samples: np.ndarray) -> np.ndarray:
    samples = np.asarray(samples)
    if samples.ndim != 1 or samples.dtype.kind != "f":
        raise ValueError(f"Expected one channel of floats in [-1, 1], got {samples.dtype}{samples.shape}")
    return np.require(samples, np.float32, ["C", "W"])


class Overlap:
    """Joins each block of a stream to the samples that the last one left without a whole frame."""

    def __init__(self, length: int, shift: int, leading_zeros: int = 0) -> None:
        self._length, self._shift = length, shift
        self._rest = np.zeros(leading_zeros, np.float32)

    def extend(self, block: np.ndarray) -> np.ndarray:
        joined = np.concatenate([self._rest, block]) if len(self._rest) else block
        self._rest = joined[frame_count(len(joined), self._length, self._shift) * self._shift :]
        return joined
