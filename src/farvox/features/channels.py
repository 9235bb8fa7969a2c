"""Decodes and measures every channel of some recordings: short ones in batches, long ones in blocks."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from farvox import audio
from farvox.data.recordings import location
from farvox.errors import InputError
from farvox.features.frontend import Frontend, Measurement
from farvox.sources.rows import Row

LONGEST_CLIP = 10 * audio.RATE
BATCH_CLIPS = 64


@dataclass
class Channel:
    row: Row
    key: str  # the row's id, with the channel's number after the first
    number: int = 0
    clip: np.ndarray | None = None  # a short channel's samples
    measurement: Measurement | None = None
    fault: str | None = None  # why there is no measurement

    @property
    def name(self) -> str:
        return f"{self.row['path']}, channel {self.number}" if self.number else self.row["path"]


def measured_channels(rows: Iterable[Row], frontend: Frontend) -> Iterator[Channel]:
    waiting = []
    for row in rows:
        for channel in _channels(row, frontend):
            waiting.append(channel)
            if channel.clip is None or len(waiting) == BATCH_CLIPS:
                yield from _with_clips_measured(waiting, frontend)
                waiting = []
    yield from _with_clips_measured(waiting, frontend)


def _channels(row: Row, frontend: Frontend) -> Iterator[Channel]:
    key = row["id"]
    try:
        for turn, (number, blocks) in enumerate(audio.stream(*location(row))):
            key = f"{row['id']}#{number}" if turn else row["id"]
            # A resampled clip has a second block, with the filter's tail.
            head = list(itertools.islice(blocks, 2))
            if sum(map(len, head)) <= LONGEST_CLIP:
                yield Channel(row, key, number, clip=np.concatenate([*head, *blocks]))
            else:
                yield Channel(row, key, number, measurement=frontend.measure(itertools.chain(head, blocks)))
    except InputError as error:
        yield Channel(row, key, fault=str(error))


def _with_clips_measured(channels: list[Channel], frontend: Frontend) -> list[Channel]:
    measurements = iter(frontend.measure_clips([found.clip for found in channels if found.clip is not None]))
    for channel in channels:
        if channel.clip is not None:
            channel.measurement = next(measurements)
    return channels
