"""Each step's batch as a function of the seed and the step alone.

That is what lets a run resume, and keeps the number of loader processes out of the result.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch.utils.data import Dataset

from farvox import seeds
from farvox.training.crops import CropSource, StoredCrops
from farvox.training.examples import Examples
from farvox.training.schedule import Schedule

# Features and speaker numbers.
Batch = tuple[torch.Tensor, torch.Tensor]


class Feed:
    """The batches of one objective. An epoch takes about one crop for each crop's length of speech."""

    def __init__(self, examples: Examples, source: CropSource, schedule: Schedule, seed: int) -> None:
        self.examples, self._source, self._schedule, self._seed = examples, source, schedule, seed
        crops = np.maximum(1, np.round(examples.entries.frames / schedule.crop_lengths.mean())).astype(int)
        self._slots = np.arange(len(crops), dtype=np.int32).repeat(np.where(examples.is_held_out, 0, crops))
        self._epoch, self._order = -1, self._slots

    @property
    def crops_per_epoch(self) -> int:
        return len(self._slots)

    def batch(self, step: int, length: int) -> Batch:
        size = self._schedule.batch
        entries = [self._entry(position) for position in range(step * size, (step + 1) * size)]
        return self._crop(self._source, entries, length, seeds.generator(self._seed, "crops", step))

    def held_out_batches(self) -> Iterator[Batch]:
        """The same clean crops every time."""
        entries, size = np.flatnonzero(self.examples.is_held_out).tolist(), self._schedule.batch
        source, rng = StoredCrops(self.examples.entries), seeds.generator(self._seed, "held out")
        length = int(np.median(self._schedule.crop_lengths))
        for first in range(0, len(entries), size):
            yield self._crop(source, entries[first : first + size], length, rng)

    def _entry(self, position: int) -> int:
        epoch, slot = divmod(position, len(self._slots))
        if epoch != self._epoch:
            self._epoch = epoch
            self._order = seeds.generator(self._seed, "order", epoch).permutation(self._slots)
        return int(self._order[slot])

    def _crop(self, source: CropSource, entries: list[int], length: int, rng: np.random.Generator) -> Batch:
        features = np.stack([source(entry, length, rng) for entry in entries])
        return torch.from_numpy(features), torch.from_numpy(self.examples.speakers[entries])


class Steps(Dataset):
    """A batch from every feed, all of one length so that they pass through the network together."""

    def __init__(self, feeds: Sequence[Feed], schedule: Schedule, seed: int) -> None:
        self._feeds, self._schedule, self._seed = feeds, schedule, seed

    def __getitem__(self, step: int) -> list[Batch]:
        length = self._schedule.crop_length(step, self._seed)
        return [feed.batch(step, length) for feed in self._feeds]
