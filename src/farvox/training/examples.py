"""A training set's usable entries, their labels, and which of them are held out."""

import hashlib
import itertools
import logging
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from farvox import seeds, tabular
from farvox.archives.index import Entries
from farvox.data.recordings import speaker_column, speakers_of
from farvox.errors import InputError

log = logging.getLogger(__name__)

MOST_HELD_OUT = 1000
BLOCK_ROWS = 1 << 16


@dataclass(frozen=True)
class Examples:
    entries: Entries
    labels: np.ndarray  # each entry's place in `speaker_names`; without speakers, its original utterance
    speaker_names: list[str]
    is_held_out: np.ndarray
    # Where each entry stands in the set's tables.
    feature_rows: np.ndarray
    recording_rows: np.ndarray

    @classmethod
    def of(
        cls, name: str, recordings: pa.Table, features: pa.Table, held_out: float, seed: int, by_speaker: bool
    ) -> Self:
        """Holds out a share of the original utterances with all their channels and copies."""
        entries = Entries(_without_text(features))
        if len(entries) < len(features):
            log.warning("Set '%s': left out %d unusable recordings", name, len(features) - len(entries))
        feature_rows = np.flatnonzero(pc.is_null(features["problem"])).astype(np.int32)
        recording_rows = _places(_fingerprints(features["id"])[feature_rows], _fingerprints(recordings["id"]))
        origins = _codes(_fingerprints(recordings["_origin"])[recording_rows])
        labels, names = _speakers(name, recordings, recording_rows) if by_speaker else (origins, [])
        if not labels.any():
            wanted = "speakers" if by_speaker else "utterances"
            raise InputError(f"Training on set '{name}' needs at least two {wanted}")
        pa.default_memory_pool().release_unused()

        # Every speaker keeps an utterance to train on.
        kept = origins[np.unique(labels, return_index=True)[1]] if by_speaker else [0, 1]
        count = min(round(held_out * (origins.max() + 1)), MOST_HELD_OUT)
        candidates = np.delete(np.arange(origins.max() + 1), kept)
        chosen = seeds.generator(seed, "validation").permutation(candidates)[:count]
        return cls(
            entries, labels.astype(np.int64), names, np.isin(origins, chosen), feature_rows, recording_rows
        )

    def digest(self) -> str:
        """Of the content, wherever it lies and however it is sharded."""
        parts = (self.entries.table["checksum"].to_numpy(), self.labels, self.is_held_out)
        # The model stores the names, for a continued run to find its classifier's rows by.
        content = b"".join(part.tobytes() for part in parts) + str(self.speaker_names).encode()
        return hashlib.sha256(content).hexdigest()[:16]


def _without_text(features: pa.Table) -> pa.Table:
    """What reading the features needs. Leaving out unusable rows copies a table, and text is most of it."""
    archives = pa.DictionaryArray.from_arrays(*tabular.codes(features["archive"]))
    numbers = features.select(["offset", "frames", "dimension", "checksum", "problem"])
    return numbers.append_column("archive", archives)


def _fingerprints(texts: pa.ChunkedArray) -> np.ndarray:
    """64 bits each. Arrow's hash tables would copy the text, at 0.7 GB for five million ids."""
    blocks = (texts.slice(first, BLOCK_ROWS).to_numpy() for first in range(0, len(texts), BLOCK_ROWS))
    return np.fromiter(map(hash, itertools.chain.from_iterable(blocks)), np.int64, len(texts))


def _places(values: np.ndarray, among: np.ndarray) -> np.ndarray:
    order = among.argsort().astype(np.int32)
    places = order.take(among[order].searchsorted(values), mode="clip")
    if (among[places] != values).any():
        raise ValueError("The features' index names recordings that are not in the set")
    return places


def _codes(values: np.ndarray) -> np.ndarray:
    """Each value's number among the distinct values, in order of first appearance."""
    _, firsts, places = np.unique(values, return_index=True, return_inverse=True)
    is_first = np.zeros(len(values), bool)
    is_first[firsts] = True
    return (is_first.cumsum(dtype=np.int32) - 1)[firsts][places]


def _speakers(name: str, recordings: pa.Table, rows: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The rows' speakers, as places among their sorted names."""
    speakers = speaker_column(recordings).take(rows)
    if speakers.null_count:
        speakers_of(recordings, recordings["id"].take(rows), f"Training a classifier on set '{name}'")
    distinct = pc.unique(speakers).sort()
    return tabular.positions(speakers, distinct), distinct.to_pylist()
