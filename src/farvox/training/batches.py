"""Each step's batch as a function of the seed and the step alone.

That is what lets a run resume, and keeps the number of processes out of the examples seen.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from farvox import seeds
from farvox.data.rendered import speaker_at
from farvox.training.crops import Crop, CropSource, Loaded, StoredCrops, frames_at, place
from farvox.training.distortion import Distorter, Distortions
from farvox.training.examples import Examples
from farvox.training.schedule import Schedule

EVERY_ROW = slice(None)


class Batch(NamedTuple):
    crops: Loaded  # of this process's share of the utterances
    labels: Tensor  # of them all
    segments: int
    distortions: Distortions = Distortions()

    def on(self, device: torch.device) -> tuple[Tensor, Tensor]:
        """Features as utterances x segments x time x values, and the labels."""
        features = self.crops.features(device).unflatten(0, (-1, self.segments))
        return self.distortions.applied(features), self.labels.to(device, non_blocking=True)


class Feed:
    """The batches of one objective. An epoch takes about one crop for each crop's length of speech."""

    def __init__(
        self,
        examples: Examples,
        source: CropSource,
        schedule: Schedule,
        seed: int,
        size: int | None = None,
        segments: int = 1,
        speeds: Sequence[float] = (1,),
        distorter: Distorter | None = None,
    ) -> None:
        self.examples, self._source, self._schedule, self._seed = examples, source, schedule, seed
        self.size, self.segments = size or schedule.batch, segments
        self.speeds, self._distorter = sorted(speeds), distorter
        self.speakers = [speaker_at(name, speed) for speed in self.speeds for name in examples.speaker_names]
        frames_per_draw = segments * schedule.crop_lengths.mean()
        crops = np.maximum(1, np.round(examples.entries.frames / frames_per_draw)).astype(np.int32)
        self._turns = np.where(examples.is_held_out, 0, crops)
        self._epoch_size = int(self._turns.sum())
        self._epoch, self._order = -1, self._turns[:0]

    @property
    def steps_per_epoch(self) -> float:
        return self._epoch_size / self.size

    def entries(self, step: int) -> list[int]:
        """A process that asks holds an epoch's order, so loader processes do not."""
        return [self._entry(position) for position in range(step * self.size, (step + 1) * self.size)]

    def labels(self, entries: list[int] | np.ndarray, speeds: Sequence[float]) -> np.ndarray:
        """Places in `speakers`. Without speakers, an utterance is the same one at any speed."""
        firsts = len(self.examples.speaker_names) * np.searchsorted(self.speeds, speeds)
        return firsts + self.examples.labels[entries]

    def batch(self, step: int, entries: list[int], length: int, rows: slice = EVERY_ROW) -> Batch:
        speeds = seeds.generator(self._seed, "speeds", step).choice(self.speeds, len(entries)).tolist()
        crops = self._placed(entries, speeds, length, step, seeds.generator(self._seed, "crops", step))
        batch = self._loaded(self._source, crops[rows], self.labels(entries, speeds), length)
        if not self._distorter:
            return batch
        shape = len(entries), self.segments
        return batch._replace(distortions=self._distorter.draw(shape, length, rows, self._seed, step))

    def fixed_batches(self, entries: np.ndarray, speed: float = 1) -> Iterator[Batch]:
        """The same crops of these entries every time: clean, unless another speed needs their audio."""
        source = StoredCrops(self.examples.entries) if speed == 1 else self._source
        rng, length = seeds.generator(self._seed, "clean"), int(np.median(self._schedule.crop_lengths))
        for first in range(0, len(entries), self.size):
            some = entries[first : first + self.size].tolist()
            speeds = [speed] * len(some)
            crops = self._placed(some, speeds, length, first, rng)
            yield self._loaded(source, crops, self.labels(some, speeds), length)

    def _entry(self, position: int) -> int:
        epoch, slot = divmod(position, self._epoch_size)
        if epoch != self._epoch:
            self._epoch, self._order = epoch, np.arange(len(self._turns), dtype=np.int32).repeat(self._turns)
            seeds.generator(self._seed, "order", epoch).shuffle(self._order)
        return int(self._order[slot])

    def _placed(
        self, entries: list[int], speeds: list[float], length: int, step: int, rng: np.random.Generator
    ) -> list[list[Crop]]:
        utterances: list[list[Crop]] = []
        for row, (entry, speed) in enumerate(zip(entries, speeds, strict=True)):
            frames = frames_at(speed, self.examples.entries.frames[entry])
            utterances.append([])
            for segment, first in enumerate(place(frames, length, self.segments, rng)):
                turn = int(rng.integers(frames)) if frames < length else 0
                utterances[-1].append(Crop(entry, first, turn, (self._seed, step, row, segment), speed))
        return utterances

    def _loaded(self, source: CropSource, crops: list[list[Crop]], labels: np.ndarray, length: int) -> Batch:
        loaded = source([crop for utterance in crops for crop in utterance], length)
        return Batch(loaded, torch.from_numpy(labels), self.segments)
