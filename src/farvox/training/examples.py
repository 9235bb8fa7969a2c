"""A training set's usable entries, their speakers, and which of them are held out."""

import hashlib
import logging
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from farvox import seeds, tabular
from farvox.archives.index import Entries
from farvox.data.recordings import speakers_of
from farvox.errors import InputError

log = logging.getLogger(__name__)

MOST_HELD_OUT = 1000


@dataclass(frozen=True)
class Examples:
    entries: Entries
    speakers: np.ndarray  # each entry's place in `speaker_names`
    speaker_names: list[str]
    is_held_out: np.ndarray

    @classmethod
    def of(cls, name: str, recordings: pa.Table, features: pa.Table, held_out: float, seed: int) -> Self:
        """Holds out a share of the original utterances with all their channels and copies."""
        entries = Entries(features)
        if len(entries) < len(features):
            log.warning("Set '%s': left out %d unusable recordings", name, len(features) - len(entries))
        ids = entries.table["id"]
        labels = speakers_of(recordings, ids, f"Training on set '{name}'")
        names = pc.unique(labels).sort()
        if len(names) < 2:
            raise InputError(f"Training on set '{name}' needs at least two speakers")
        speakers = tabular.positions(labels, names).astype(np.int64)

        origins, distinct = tabular.codes(
            recordings["_origin"].take(tabular.positions(ids, recordings["id"]))
        )
        # Every speaker keeps an utterance to train on.
        spare = np.setdiff1d(origins, origins[np.unique(speakers, return_index=True)[1]])
        count = min(round(held_out * len(distinct)), MOST_HELD_OUT)
        chosen = seeds.generator(seed, "validation").permutation(spare)[:count]
        return cls(entries, speakers, names.to_pylist(), np.isin(origins, chosen))

    def digest(self) -> str:
        """Of the content, wherever it lies and however it is sharded."""
        parts = (self.entries.table["checksum"].to_numpy(), self.speakers, self.is_held_out)
        return hashlib.sha256(b"".join(part.tobytes() for part in parts)).hexdigest()[:16]
