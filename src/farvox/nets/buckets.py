"""Groups recordings into batches whose shape follows from each recording's own length.

So not even rounding depends on a recording's neighbours.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

SHORTEST_BUCKET = 32
BUCKETS_PER_OCTAVE = 8
# In a product with two or three rows, MKL rounds each row its own way.
FEWEST_ROWS = 4


class Frames(Protocol):
    """Time x inputs: an array, or anything that gives one when sliced."""

    def __len__(self) -> int: ...

    def __getitem__(self, span: slice, /) -> np.ndarray: ...


@dataclass(frozen=True)
class Batch:
    rows: int
    length: int
    members: list[tuple[Any, Frames]]  # the last batch of a shape may have fewer than `rows`


def batches(recordings: Iterable[tuple[Any, Frames]], frames: int) -> Iterator[Batch]:
    """Of up to `frames` with their padding, or of one recording. At most one batch of each shape waits."""
    waiting: dict[tuple[int, int], list[tuple[Any, Frames]]] = defaultdict(list)
    for key, features in recordings:
        rows, length = shape = _shape(len(features), frames)
        waiting[shape].append((key, features))
        if len(waiting[shape]) == rows:
            yield Batch(rows, length, waiting.pop(shape))
    for (rows, length), members in waiting.items():
        yield Batch(rows, length, members)


def _shape(length: int, frames: int) -> tuple[int, int]:
    step = 2 ** (max(length, SHORTEST_BUCKET).bit_length() - 1) // BUCKETS_PER_OCTAVE
    bucket = max(SHORTEST_BUCKET, step * math.ceil(length / step))
    return (frames // bucket, bucket) if FEWEST_ROWS * bucket <= frames else (1, length)
