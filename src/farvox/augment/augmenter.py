"""Puts speech in a random room and adds random noise."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from farvox import audio, seeds, tabular
from farvox.augment.reverb import gain_to, power, reverberate
from farvox.data.recordings import LOCATION, location
from farvox.data.rendered import derived
from farvox.errors import InputError
from farvox.sources.rows import Row

log = logging.getLogger(__name__)

CACHED_SAMPLES = 40_000_000


@dataclass
class Augmenter:
    sets: Mapping[str, pa.Table]  # the recordings of every set that the settings name
    rooms: str | None
    reverb_probability: float
    noises: Sequence[Mapping[str, Any]]  # kinds, each with a `set`, an `snr` range and a `talkers` range
    noise_probability: float
    _sounds: dict[tuple[str, int], np.ndarray] = field(default_factory=dict)
    _cached_samples: int = 0

    def __call__(self, samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        if self.rooms and rng.random() < self.reverb_probability:
            samples = reverberate(samples, self._draw(self.rooms, rng))
        if self.noises and rng.random() < self.noise_probability:
            kind = self.noises[int(rng.integers(len(self.noises)))]
            speech_power = power(samples)
            # As in Kaldi's MUSAN recipe, each talker of a babble has an SNR of their own.
            fewest, most = kind["talkers"]
            for _ in range(rng.integers(fewest, most, endpoint=True)):
                noise = _excerpt(self._draw(kind["set"], rng), len(samples), rng)
                noise_power = speech_power / 10 ** (rng.uniform(*kind["snr"]) / 10)
                samples = samples + noise * gain_to(noise, noise_power)
        return samples

    def _draw(self, name: str, rng: np.random.Generator) -> np.ndarray:
        if not len(self.sets[name]):
            raise InputError(f"sets.{name}: has no recordings to serve as rooms or noises")
        key = name, int(rng.integers(len(self.sets[name])))
        if key not in self._sounds:
            while self._cached_samples > CACHED_SAMPLES:
                self._cached_samples -= len(self._sounds.popitem()[1])
            self._sounds[key] = self._read(*key)
            self._cached_samples += len(self._sounds[key])
        return self._sounds[key]

    def _read(self, name: str, number: int) -> np.ndarray:
        """The loudest channel, with a peak of 1."""
        (row,) = self.sets[name].select(["id", *LOCATION]).slice(number, 1).to_pylist()
        channels = audio.read_channels(*location(row)).values()
        samples = max(channels, key=lambda channel: abs(channel).max())
        if not samples.any():
            raise InputError(f"{row['path']}: is all zeros, so it cannot serve as a room or a noise")
        return samples / abs(samples).max()


def augmented_copies(
    recordings: pa.Table, augmenter: Augmenter, name: str, seed: int
) -> Iterator[tuple[Row, np.ndarray]]:
    """A copy of every channel of every readable recording, for the set `name`."""
    for row in tabular.rows(recordings):
        try:
            channels = audio.read_channels(*location(row))
        except InputError as error:
            log.warning("No copy: %s", error)
            continue
        for turn, samples in enumerate(channels.values()):
            copy = derived(row, name, turn)
            yield copy, augmenter(samples, seeds.generator(seed, copy["id"]))


def _excerpt(noise: np.ndarray, length: int, rng: np.random.Generator) -> np.ndarray:
    if len(noise) < length:
        return np.resize(np.roll(noise, rng.integers(len(noise))), length)
    return noise[rng.integers(len(noise) - length + 1) :][:length]
