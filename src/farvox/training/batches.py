"""Each step's batch as a function of the seed and the step alone.

That is what lets a run resume, and keeps the number of loader processes out of the result.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch.utils.data import Dataset

from farvox import seeds
from farvox.training.crops import CropSource, StoredCrops, place
from farvox.training.examples import Examples
from farvox.training.schedule import Schedule

# Features as utterances x segments x time x values, and the utterances' labels.
Batch = tuple[torch.Tensor, torch.Tensor]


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
    ) -> None:
        self.examples, self._source, self._schedule, self._seed = examples, source, schedule, seed
        self.size, self._segments = size or schedule.batch, segments
        frames_per_draw = segments * schedule.crop_lengths.mean()
        crops = np.maximum(1, np.round(examples.entries.frames / frames_per_draw)).astype(int)
        self._slots = np.arange(len(crops), dtype=np.int32).repeat(np.where(examples.is_held_out, 0, crops))
        self._epoch, self._order = -1, self._slots

    @property
    def steps_per_epoch(self) -> float:
        return len(self._slots) / self.size

    def batch(self, step: int, length: int) -> Batch:
        entries = [self._entry(position) for position in range(step * self.size, (step + 1) * self.size)]
        return self._crop(self._source, entries, length, seeds.generator(self._seed, "crops", step))

    def clean_batches(self, entries: np.ndarray) -> Iterator[Batch]:
        """The same crops of these entries every time, without augmentation."""
        source, rng = StoredCrops(self.examples.entries), seeds.generator(self._seed, "clean")
        length = int(np.median(self._schedule.crop_lengths))
        for first in range(0, len(entries), self.size):
            yield self._crop(source, entries[first : first + self.size].tolist(), length, rng)

    def _entry(self, position: int) -> int:
        epoch, slot = divmod(position, len(self._slots))
        if epoch != self._epoch:
            self._epoch = epoch
            self._order = seeds.generator(self._seed, "order", epoch).permutation(self._slots)
        return int(self._order[slot])

    def _crop(self, source: CropSource, entries: list[int], length: int, rng: np.random.Generator) -> Batch:
        frames = self.examples.entries.frames
        features = [
            [source(entry, first, length, rng) for first in place(frames[entry], length, self._segments, rng)]
            for entry in entries
        ]
        return torch.from_numpy(np.array(features)), torch.from_numpy(self.examples.labels[entries])


class Steps(Dataset):
    """A batch from every feed, all of one length so that they pass through the network together."""

    def __init__(self, feeds: Sequence[Feed], schedule: Schedule, seed: int) -> None:
        self._feeds, self._schedule, self._seed = feeds, schedule, seed

    def __getitem__(self, step: int) -> list[Batch]:
        length = self._schedule.crop_length(step, self._seed)
        return [feed.batch(step, length) for feed in self._feeds]
