"""Where crops lie, and the first of their two sources: stored features."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

from farvox.archives.index import Entries


class Crop(NamedTuple):
    """Counted in an entry's speech frames at its speed. One that is too short is repeated, from `turn` on."""

    entry: int
    first: int
    turn: int
    purpose: tuple[int, ...]  # seeds whatever else is random about it
    speed: float = 1

    def repeated(self, frames: np.ndarray, length: int) -> np.ndarray:
        if len(frames) == length:
            return frames
        return frames.take(np.arange(length) + self.turn, axis=0, mode="wrap")


class Loaded(Protocol):
    """What a loader process hands over: a named tuple, so that torch can share and pin its tensors."""

    def features(self, device: torch.device) -> Tensor:
        """Crops x time x values."""


# From crops and their length.
CropSource = Callable[[Sequence[Crop], int], Loaded]


class LoadedFeatures(NamedTuple):
    values: Tensor

    def features(self, device: torch.device) -> Tensor:
        return self.values.to(device, non_blocking=True)


@dataclass(frozen=True)
class StoredCrops:
    entries: Entries

    def __call__(self, crops: Sequence[Crop], length: int) -> LoadedFeatures:
        return LoadedFeatures(torch.from_numpy(np.array([self._read(crop, length) for crop in crops])))

    def _read(self, crop: Crop, length: int) -> np.ndarray:
        count = min(self.entries.frames[crop.entry], length)
        return crop.repeated(self.entries.matrix(crop.entry, crop.first, count), length)


def frames_at(speed: float, frames: int) -> int:
    return max(1, int(frames / speed))


def place(available: int, length: int, segments: int, rng: np.random.Generator) -> list[int]:
    """The first frames of an utterance's segments. They overlap only as far as they must."""
    spare = available - segments * length
    if segments == 1:
        return [int(rng.integers(max(spare, 0) + 1))]
    if spare >= 0:
        firsts = np.sort(rng.integers(spare + 1, size=segments)) + length * np.arange(segments)
    else:
        firsts = np.linspace(0, max(available - length, 0), segments).astype(int)
    return rng.permutation(firsts).tolist()
