"""Reads rooms and noises at random, in bounded memory."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from farvox import audio
from farvox.data.recordings import LOCATION, location
from farvox.errors import InputError

CACHED_SAMPLES = 40_000_000
# Of a longer noise, such as a piece of music, only the excerpt is read.
LONGEST_WHOLE_NOISE = 20 * audio.RATE


@dataclass(frozen=True)
class _Sound:
    """A recording's loudest channel."""

    path: str
    channel: int
    start: float
    length: int
    peak: np.float32


class Sounds:
    """Every sound is scaled to a peak of 1."""

    def __init__(self, sets: Mapping[str, pa.Table]) -> None:
        self._sets = sets
        self._known: dict[tuple[str, int], _Sound] = {}
        self._cache: dict[tuple[str, int], np.ndarray] = {}
        self._cached_samples = 0

    def whole(self, name: str, rng: np.random.Generator) -> np.ndarray:
        return self._samples(self._draw(name, rng))

    def excerpt(self, name: str, length: int, rng: np.random.Generator) -> np.ndarray:
        """A sound that is too short is looped."""
        key = self._draw(name, rng)
        if key not in self._known:
            self._samples(key)
        sound = self._known[key]
        if sound.length < length:
            return np.resize(np.roll(self._samples(key), rng.integers(sound.length)), length)
        first = int(rng.integers(sound.length - length + 1))
        if sound.length <= LONGEST_WHOLE_NOISE:
            return self._samples(key)[first : first + length]
        return audio.excerpt(sound.path, sound.channel, sound.start + first / audio.RATE, length) / sound.peak

    def _draw(self, name: str, rng: np.random.Generator) -> tuple[str, int]:
        if not len(self._sets[name]):
            raise InputError(f"sets.{name}: has no recordings to serve as rooms or noises")
        return name, int(rng.integers(len(self._sets[name])))

    def _samples(self, key: tuple[str, int]) -> np.ndarray:
        if key not in self._cache:
            while self._cached_samples > CACHED_SAMPLES:
                self._cached_samples -= len(self._cache.popitem()[1])
            self._known[key], self._cache[key] = self._read(*key)
            self._cached_samples += len(self._cache[key])
        return self._cache[key]

    def _read(self, name: str, number: int) -> tuple[_Sound, np.ndarray]:
        (row,) = self._sets[name].select(["id", *LOCATION]).slice(number, 1).to_pylist()
        channels = audio.read_channels(*location(row))
        peaks = {channel: abs(samples).max() for channel, samples in channels.items()}
        loudest = max(peaks, key=peaks.__getitem__)
        if not peaks[loudest]:
            raise InputError(f"{row['path']}: is all zeros, so it cannot serve as a room or a noise")
        sound = _Sound(row["path"], loudest, row["start"] or 0, len(channels[loudest]), peaks[loudest])
        return sound, channels[loudest] / sound.peak
