"""Puts speech in a random room and adds random noise."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from farvox import audio, seeds, tabular
from farvox.augment.scenes import Scene, Scenes, power
from farvox.augment.sounds import Sounds
from farvox.augment.speed import at_speed
from farvox.data.recordings import location
from farvox.data.rendered import derived, speaker_at
from farvox.errors import InputError
from farvox.sources.rows import Row

log = logging.getLogger(__name__)


@dataclass
class Augmenter:
    sets: Mapping[str, pa.Table]  # the recordings of every set that the settings name
    rooms: str | None
    reverb_probability: float
    noises: Sequence[Mapping[str, Any]]  # kinds, each with a `set`, an `snr` range and a `talkers` range
    noise_probability: float
    speeds: Sequence[float] = (1,)  # the caller changes the speed, since that changes the speaker too

    def __post_init__(self) -> None:
        self._sounds = Sounds(self.sets)

    def __call__(self, samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        scene = self.draw(len(samples), power(samples) if self.noises else 0, rng)
        return Scenes.of([scene], len(samples)).applied(samples[None])[0]

    def draw(self, length: int, speech_power: float, rng: np.random.Generator) -> Scene:
        room, noises, powers = None, [], []
        if self.rooms and rng.random() < self.reverb_probability:
            room = self._sounds.whole(self.rooms, rng)
        if self.noises and rng.random() < self.noise_probability:
            kind = self.noises[int(rng.integers(len(self.noises)))]
            # As in Kaldi's MUSAN recipe, each talker of a babble has an SNR of their own.
            fewest, most = kind["talkers"]
            for _ in range(rng.integers(fewest, most, endpoint=True)):
                noises.append(self._sounds.excerpt(kind["set"], length, rng))
                powers.append(speech_power / 10 ** (rng.uniform(*kind["snr"]) / 10))
        return Scene(length, room, noises, powers)


def augmented_copies(
    recordings: pa.Table, augmenter: Augmenter, name: str, seed: int
) -> Iterator[tuple[Row, np.ndarray]]:
    """A copy of every channel of every readable recording at every speed, for the set `name`."""
    for row in tabular.rows(recordings):
        try:
            channels = audio.read_channels(*location(row))
        except InputError as error:
            log.warning("No copy: %s", error)
            continue
        for speed in augmenter.speeds:
            for turn, samples in enumerate(channels.values()):
                copy = derived(row, name if speed == 1 else f"{name}-{speed:g}x", turn)
                if row.get("speaker"):
                    copy["speaker"] = speaker_at(row["speaker"], speed)
                # A sample or two can come to none at a higher speed.
                if len(changed := at_speed(samples, speed)):
                    yield copy, augmenter(changed, seeds.generator(seed, copy["id"]))
