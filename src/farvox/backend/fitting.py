"""Fits a back end in passes over archives, never holding all embeddings."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from farvox import tabular
from farvox.archives.index import Entries, gather
from farvox.backend import adaptation
from farvox.backend.lda import fit_lda, require_variation, varying_subspace
from farvox.backend.model import Backend, Cohort
from farvox.backend.plda import Plda, fit_plda, shrink_plda
from farvox.backend.shrinkage import Shrinkage
from farvox.backend.statistics import Statistics, sum_by_label
from farvox.data.recordings import speaker_column, speakers_of
from farvox.errors import InputError

log = logging.getLogger(__name__)

# Time and the back end's file grow with it. VoxCeleb2 has 5,994 speakers.
LARGEST_COHORT = 10_000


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


def fit_backend(
    data: EmbeddedSet, scoring: str, lda: int | None, iterations: int, shrinkage: Shrinkage = 0
) -> Backend:
    if unusable := len(data.embeddings) - data.embeddings["problem"].null_count:
        log.warning("Set '%s': left out %d unusable recordings", data.name, unusable)
    if scoring == "cosine" and not lda:
        return Backend(data.mean(), None, None)
    with _blaming(data):
        raw = data.statistics(by_speaker=True)
        projection = fit_lda(raw, lda, shrinkage) if lda else varying_subspace(raw)
        backend = Backend(raw.mean, np.pad(projection, ((0, 0), (0, 1))), None)
        if scoring == "cosine":
            return backend
        return replace(backend, plda=_plda_after(backend, data, iterations, shrinkage))


def recentre(backend: Backend, in_domain: EmbeddedSet) -> Backend:
    return replace(backend, mean=in_domain.mean())


def adapt(
    backend: Backend, in_domain: EmbeddedSet, scales: Mapping[str, Any], method: str = "kaldi"
) -> Backend:
    assert backend.plda
    statistics = in_domain.statistics(by_speaker=False, transform=backend.normalise)
    plda = adaptation.METHODS[method](backend.plda, statistics, scales["within"], scales["between"])
    return replace(backend, plda=plda)


def interpolate(
    backend: Backend, in_domain: EmbeddedSet, weight: float, iterations: int, shrinkage: Shrinkage = 0
) -> Backend:
    assert backend.plda
    with _blaming(in_domain):
        theirs = _plda_after(backend, in_domain, iterations, shrinkage)
        return replace(backend, plda=adaptation.interpolated(backend.plda, theirs, weight))


def add_cohort(backend: Backend, impostors: EmbeddedSet, top: int) -> Backend:
    """A member is the mean of a speaker's recordings or, where they name none, of an utterance's."""
    entries = Entries(impostors.embeddings)
    rows = tabular.positions(entries.table["id"], impostors.recordings["id"])
    owners = pc.coalesce(speaker_column(impostors.recordings), impostors.recordings["group"])
    numbers, names = tabular.codes(owners.take(rows))
    if len(names) < 2:
        raise InputError(f"Set '{impostors.name}': a cohort needs at least two speakers")
    chosen = np.linspace(0, len(names), min(len(names), LARGEST_COHORT), endpoint=False).astype(int)
    kept = np.isin(numbers, chosen)
    labels, entries = np.searchsorted(chosen, numbers[kept]), Entries(entries.table.filter(kept))
    sums = np.zeros((len(chosen), entries.dimension))
    for block, vectors in entries.vector_blocks():
        sums[np.unique(labels[block])] += sum_by_label(vectors, labels[block])
    members = (sums / np.bincount(labels)[:, None]).astype(np.float32)
    cohort = Cohort(members, min(top, len(members)))
    log.info("A side is judged against the closest %d of %d impostors", cohort.top, len(members))
    return replace(backend, cohort=cohort)


def _plda_after(backend: Backend, data: EmbeddedSet, iterations: int, shrinkage: Shrinkage) -> Plda:
    statistics = data.statistics(by_speaker=True, transform=backend.normalise)
    require_variation(statistics)
    plda = fit_plda(statistics, iterations)
    return shrink_plda(plda, statistics, shrinkage) if shrinkage else plda


@contextmanager
def _blaming(data: EmbeddedSet) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"Set '{data.name}': {error}") from error
    except np.linalg.LinAlgError as error:
        raise InputError(f"Set '{data.name}': too few distinct recordings for PLDA") from error
