"""The two sources of crops: stored features, and waveforms augmented on the fly."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from farvox import audio, tabular
from farvox.archives.index import VECTOR_HEADER, Entries
from farvox.augment.augmenter import Augmenter
from farvox.features.framing import FRAME_LENGTH, FRAME_SHIFT
from farvox.features.frontend import Frontend

# From an entry's number, a first frame and a length to that many frames. A shorter utterance is repeated.
CropSource = Callable[[int, int, int, np.random.Generator], np.ndarray]


@dataclass(frozen=True)
class StoredCrops:
    entries: Entries

    def __call__(self, entry: int, first: int, length: int, rng: np.random.Generator) -> np.ndarray:
        count = min(self.entries.frames[entry], length)
        return _repeat(self.entries.matrix(entry, first, count), length, rng)


class WaveformCrops:
    """The speech frames are those that the VAD found in the clean audio."""

    def __init__(
        self, entries: Entries, recordings: pa.Table, frontend: Frontend, augmenter: Augmenter
    ) -> None:
        sources = recordings.take(tabular.positions(entries.table["id"], recordings["id"]))
        rows = entries.table.select(["channel", "vad_archive", "vad_offset"])
        self._rows = rows.append_column("path", sources["path"]).append_column("start", sources["start"])
        self._frontend, self._augmenter = frontend, augmenter

    def __call__(self, entry: int, first: int, length: int, rng: np.random.Generator) -> np.ndarray:
        (row,) = self._rows.slice(entry, 1).to_pylist()
        (frames,) = np.fromfile(row["vad_archive"], "<i4", 1, offset=row["vad_offset"] + VECTOR_HEADER - 4)
        voiced = np.fromfile(row["vad_archive"], "<f4", frames, offset=row["vad_offset"] + VECTOR_HEADER) > 0
        count = min(int(voiced.sum()), length)
        begin, last = np.flatnonzero(voiced)[[first, first + count - 1]]

        start = (row["start"] or 0) + begin * FRAME_SHIFT / audio.RATE
        size = (last - begin) * FRAME_SHIFT + FRAME_LENGTH
        (read,) = audio.read_channels(row["path"], row["channel"], start, start + size / audio.RATE).values()
        # Resampling can leave the excerpt a sample short or long.
        samples = self._augmenter(np.resize(read, size), rng)
        return _repeat(self._frontend.analyse([samples], keep=voiced[begin : last + 1]).features, length, rng)


def place(available: int, length: int, segments: int, rng: np.random.Generator) -> list[int]:
    """The first frames of an utterance's segments. They overlap only as far as they must."""
    spare = available - segments * length
    if segments == 1:
        return [int(rng.integers(max(spare, 0) + 1))]
    if spare >= 0:
        firsts = np.sort(rng.integers(spare + 1, size=segments)) + length * np.arange(segments)
    else:
        firsts = np.linspace(0, max(available - length, 0), segments).astype(int)
    return rng.permutation(firsts).tolist()


def _repeat(frames: np.ndarray, length: int, rng: np.random.Generator) -> np.ndarray:
    if len(frames) == length:
        return frames
    return frames.take(np.arange(length) + rng.integers(len(frames)), axis=0, mode="wrap")
