"""The arithmetic of augmentation, on a batch: in numpy for stored copies, and in torch for training."""

from collections.abc import Sequence
from types import ModuleType
from typing import NamedTuple, Self

import numpy as np

from farvox.augment.reverb import Array, aligned, convolve


class Scene(NamedTuple):
    """What was drawn for one wave."""

    length: int
    room: np.ndarray | None
    noises: list[np.ndarray]  # each as long as the wave
    noise_powers: list[float]


class Scenes(NamedTuple):
    """The scenes of a batch of waves, which zeros pad to one length. Waves that have a room come first."""

    lengths: Array | None  # None if no wave is padded
    rooms: Array
    delay: int
    noises: Array
    noise_energies: Array  # waves x noises: how much of each noise a wave gets

    @classmethod
    def of(cls, scenes: Sequence[Scene], length: int) -> Self:
        rooms, delay = aligned([scene.room for scene in scenes if scene.room is not None], length)
        noises = stacked([noise for scene in scenes for noise in scene.noises], length)
        energies, column = np.zeros((len(scenes), len(noises)), np.float32), 0
        for row, scene in zip(energies, scenes, strict=True):
            row[column : column + len(scene.noises)] = np.multiply(scene.noise_powers, scene.length)
            column += len(scene.noises)
        lengths = np.array([scene.length for scene in scenes], np.int32)
        return cls(lengths if lengths.min() < length else None, rooms, delay, noises, energies)

    def applied(self, waves: Array, xp: ModuleType = np) -> Array:
        """Reverberation, which keeps a wave's power, and then noise."""
        if count := len(self.rooms):
            wet = convolve(waves[:count], self.rooms, self.delay, xp)
            if self.lengths is not None:
                # The tails must not ring on in the padding.
                wet *= xp.arange(wet.shape[1], dtype=xp.int32, device=wet.device) < self.lengths[:count, None]
            wet *= _gains(_energies(waves[:count], xp), _energies(wet, xp), xp)[:, None]
            waves = wet if count == len(waves) else xp.concatenate([wet, waves[count:]])
        if len(self.noises):
            waves = waves + _gains(self.noise_energies, _energies(self.noises, xp), xp) @ self.noises
        return waves


def stacked(waves: Sequence[np.ndarray], length: int) -> np.ndarray:
    rows = np.zeros((len(waves), length), np.float32)
    for row, wave in zip(rows, waves, strict=True):
        row[: len(wave)] = wave
    return rows


def power(samples: np.ndarray) -> float:
    return float(_energies(samples, np)) / len(samples)


def _energies(waves: Array, xp: ModuleType) -> Array:
    return xp.linalg.vecdot(waves, waves)


def _gains(wanted: Array, found: Array, xp: ModuleType) -> Array:
    """Silence stays as it is."""
    return xp.sqrt(wanted) / xp.sqrt(xp.where(found > 0, found, xp.inf))
