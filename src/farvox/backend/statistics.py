"""All that fitting needs to know of a set of vectors, gathered a block at a time."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Statistics:
    counts: np.ndarray  # of each speaker's vectors
    means: np.ndarray  # speakers x dimensions
    within_scatter: np.ndarray  # the sum of outer products of vectors less their speaker's mean

    @classmethod
    def gather(cls, blocks: Iterable[tuple[np.ndarray, np.ndarray]], speakers: int) -> Self:
        """From blocks of speaker numbers and vectors, in any order.

        Vectors are measured from their speaker's first one. The large between-speaker part then never enters
        the sums, and where no speaker varies the scatter is exactly zero.
        """
        counts = np.zeros(speakers, int)
        for labels, vectors in blocks:
            if not counts.any():
                origins = np.zeros((speakers, vectors.shape[1]), vectors.dtype)
                sums, scatter = np.zeros(origins.shape), np.zeros((vectors.shape[1],) * 2)
            present, first, sizes = np.unique(labels, return_index=True, return_counts=True)
            new = counts[present] == 0
            origins[present[new]] = vectors[first[new]]
            counts[present] += sizes
            offsets = origins.take(labels, axis=0)
            np.subtract(vectors, offsets, out=offsets)
            sums[present] += sum_by_label(offsets, labels)
            # Single precision is twice as fast, but moves the scores of real speech by 0.01.
            offsets = offsets.astype(float)
            scatter += offsets.T @ offsets
        scaled = sums / np.sqrt(counts)[:, None]
        return cls(counts, origins + sums / counts[:, None], scatter - scaled.T @ scaled)

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def freedom(self) -> int:
        """In at most how many directions the vectors differ from their speakers' means."""
        return self.total - len(self.counts)

    @property
    def mean(self) -> np.ndarray:
        return self.counts @ self.means / self.total

    @property
    def within(self) -> np.ndarray:
        return self.within_scatter / self.total

    @property
    def between(self) -> np.ndarray:
        offsets = (self.means - self.mean) * np.sqrt(self.counts / self.total)[:, None]
        return offsets.T @ offsets


def sum_by_label(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """One sum for each distinct label, in ascending order. Far faster than np.add.at or reduceat."""
    order = np.argsort(labels, kind="stable")
    _, first, sizes = np.unique(labels[order], return_index=True, return_counts=True)
    sums = np.empty((len(first), vectors.shape[1]), vectors.dtype)
    for size in set(sizes.tolist()):
        alike = sizes == size
        sums[alike] = np.ones(size, vectors.dtype) @ vectors[order[first[alike, None] + np.arange(size)]]
    return sums
