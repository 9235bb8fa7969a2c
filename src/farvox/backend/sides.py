"""The embedding of each side of a trial list."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from farvox import tabular
from farvox.archives.index import Entries, usable
from farvox.backend.statistics import sum_by_label
from farvox.data.trials import Trials
from farvox.errors import InputError, listed

BLOCK_SIDES = 2048


class Sides:
    """A side's embedding is the mean over its utterances, and an utterance's the mean over its channels."""

    def __init__(self, trials: Trials, embeddings: pa.Table) -> None:
        members = trials.members
        entries = tabular.positions(members["id"], usable(embeddings)["id"])
        sides = members["_side"].to_numpy().astype(np.int64)
        if len(members) == len(trials.names):
            utterances = sides
        else:
            groups, names = tabular.codes(members["group"])
            utterances = np.unique(sides * len(names) + groups, return_inverse=True)[1]
        found = entries >= 0
        channels = np.bincount(utterances, weights=found)[utterances]
        if not channels.all():
            _refuse(members["id"].filter(channels == 0), embeddings)

        self._stored, self._entries, self._sides = Entries(embeddings), entries[found], sides[found]
        self.counts = np.bincount(self._sides, weights=1 / channels[found]).round().astype(int)
        self._weights = (1 / (channels[found] * self.counts[self._sides])).astype(np.float32)

    def speech_frames(self) -> np.ndarray:
        """Of each side: the sum over its utterances."""
        if self._stored.table["frames"].null_count:
            raise InputError("outside embeddings do not say how much speech they were made from")
        return self.counts * np.bincount(self._sides, self._weights * self._stored.frames[self._entries])

    def blocks(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Side numbers and their embeddings, in about the order of the archives."""
        starts = np.searchsorted(self._sides, np.arange(len(self.counts) + 1))
        order = np.argsort(self._entries[starts[:-1]])
        for first in range(0, len(order), BLOCK_SIDES):
            sides = order[first : first + BLOCK_SIDES]
            sizes = starts[sides + 1] - starts[sides]
            members = tabular.runs(starts[sides], sizes)
            vectors = self._stored.vectors(self._entries[members])
            if len(members) > len(sides):
                weighted = vectors * self._weights[members, None]
                vectors = sum_by_label(weighted, np.arange(len(sides)).repeat(sizes))
            yield sides, vectors


def _refuse(ids: pa.ChunkedArray, embeddings: pa.Table) -> None:
    ids = pc.unique(ids)
    places = tabular.positions(ids, embeddings["id"])
    causes = embeddings["problem"].take(pa.array(places, mask=places < 0)).fill_null("has no embedding")
    lines = listed((f"{name}: {cause}" for name, cause in zip(ids, causes, strict=True)), 30, "\n  ")
    raise InputError(f"No trial is skipped, but {len(ids)} of the recordings cannot be scored:\n  {lines}")
