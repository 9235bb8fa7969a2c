"""Fits a back end in passes over archives, never holding all embeddings."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa

from farvox import tabular
from farvox.archives.index import Entries, gather
from farvox.backend.lda import fit_lda, varying_subspace
from farvox.backend.model import Backend
from farvox.backend.plda import adapt_plda, fit_plda
from farvox.backend.statistics import Statistics
from farvox.data.recordings import speakers_of
from farvox.errors import InputError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class EmbeddedSet:
    name: str
    recordings: pa.Table
    embeddings: pa.Table  # an index

    @classmethod
    def read(cls, table: str, shards: Sequence[str]) -> Self:
        """From a set's table and the indexes of its own shards: another set may use the same ids."""
        recordings = tabular.read(Path(table))
        embeddings = gather([tabular.read(Path(shard)) for shard in shards], recordings["id"])
        return cls(Path(table).stem, recordings, embeddings)

    def statistics(
        self, by_speaker: bool, transform: Callable[[np.ndarray], np.ndarray] = np.asarray
    ) -> Statistics:
        entries = Entries(self.embeddings)
        speakers = np.zeros(len(entries), int)
        if by_speaker:
            names = speakers_of(self.recordings, entries.table["id"], "fitting a back end")
            speakers, _ = tabular.codes(names)
        blocks = ((speakers[numbers], transform(vectors)) for numbers, vectors in entries.vector_blocks())
        return Statistics.gather(blocks, speakers.max() + 1)

    def mean(self) -> np.ndarray:
        entries = Entries(self.embeddings)
        sums = [block.sum(axis=0, dtype=float) for _, block in entries.vector_blocks()]
        return np.sum(sums, axis=0) / len(entries)


def fit_backend(data: EmbeddedSet, scoring: str, lda: int | None, iterations: int) -> Backend:
    if unusable := len(data.embeddings) - data.embeddings["problem"].null_count:
        log.warning("Set '%s': left out %d unusable recordings", data.name, unusable)
    if scoring == "cosine" and not lda:
        return Backend(data.mean(), None, None)
    try:
        raw = data.statistics(by_speaker=True)
        projection = fit_lda(raw, lda) if lda else varying_subspace(raw)
        backend = Backend(raw.mean, np.pad(projection, ((0, 0), (0, 1))), None)
        if scoring == "cosine":
            return backend
        normalised = data.statistics(by_speaker=True, transform=backend.normalise)
        return replace(backend, plda=fit_plda(normalised, iterations))
    except InputError as error:
        raise InputError(f"Set '{data.name}': {error}") from error
    except np.linalg.LinAlgError as error:
        raise InputError(f"Set '{data.name}': too few distinct recordings for PLDA") from error


def recentre(backend: Backend, in_domain: EmbeddedSet) -> Backend:
    return replace(backend, mean=in_domain.mean())


def adapt(backend: Backend, in_domain: EmbeddedSet, scales: Mapping[str, Any]) -> Backend:
    assert backend.plda
    statistics = in_domain.statistics(by_speaker=False, transform=backend.normalise)
    return replace(backend, plda=adapt_plda(backend.plda, statistics, scales["within"], scales["between"]))
