"""Reads the steps' batches ahead, in loader processes."""

import signal
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass

from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from farvox.errors import InputError
from farvox.training.batches import Batch, Feed
from farvox.training.schedule import Schedule
from farvox.training.team import Team

GRACE_SECONDS = 25

# A step, and each feed's entries.
Order = tuple[int, list[list[int]]]


@dataclass(frozen=True)
class Steps(Dataset):
    """A batch from every feed, all of one length so that they pass through the network together."""

    feeds: Sequence[Feed]
    schedule: Schedule
    seed: int
    team: Team

    def load(self, steps: range, workers: int) -> Generator[list[tuple[Tensor, Tensor]], None, None]:
        """Each step's features and labels, on the device."""
        loader = DataLoader(
            self,
            batch_size=None,
            sampler=self._orders(steps),
            num_workers=workers,
            collate_fn=lambda batches: batches,
            pin_memory=self.team.on_gpu,
            worker_init_fn=_outlast_termination,
        )
        for batches in loader:
            if isinstance(batches, InputError):
                raise batches
            yield [batch.on(self.team.device) for batch in batches]

    def __getitem__(self, order: Order) -> list[Batch] | InputError:
        """An error that was raised would reach the user inside the text of a traceback."""
        step, entries = order
        length = self.schedule.crop_length(step, self.seed)
        try:
            pairs = zip(self.feeds, entries, strict=True)
            return [feed.batch(step, own, length, self.team.rows) for feed, own in pairs]
        except InputError as error:
            return error

    def _orders(self, steps: range) -> Iterator[Order]:
        return ((step, [feed.entries(step) for feed in self.feeds]) for step in steps)


def _outlast_termination(_worker: int) -> None:
    """Slurm signals every process of a job, and a loader's death would stop the trainer before it saves."""
    signal.signal(signal.SIGTERM, lambda *_: signal.alarm(GRACE_SECONDS))
