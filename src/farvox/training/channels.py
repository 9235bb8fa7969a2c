"""Random access to the audio behind a training set's entries, and to what the front end found in it."""

import mmap
import os
import tempfile
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from farvox import audio
from farvox.archives.index import VECTOR_HEADER
from farvox.errors import InputError
from farvox.features.framing import FRAME_LENGTH
from farvox.training.examples import Examples

# A set of up to this size is decoded only once, into a temporary file of up to 3.7 GB.
MOST_DECODED_HOURS = 16
SAMPLE_BYTES = 4


class Channels:
    """Looks each row up in the tables, which are mapped from disk, and so holds no copy of their text."""

    def __init__(self, examples: Examples, recordings: pa.Table, features: pa.Table) -> None:
        self._examples = examples
        self._recordings = {name: recordings[name] for name in ("path", "start", "end")}
        self._features = {name: features[name] for name in ("channel", "level", "vad_offset")}
        # A shard has one archive of each kind, so one row of it tells.
        self._shards = examples.entries.table["archive"].combine_chunks().indices.to_numpy()
        shards, firsts = np.unique(self._shards, return_index=True)
        names = (features["vad_archive"][row].as_py() for row in examples.feature_rows[firsts])
        self._vad_archives = dict(zip(shards, map(Path, names), strict=True))
        seconds = features["seconds"].to_numpy()[examples.feature_rows]
        self._decoded = _Decoded(seconds) if seconds.sum() <= MOST_DECODED_HOURS * 3600 else None

    def level(self, entry: int) -> float:
        return self._found("level", entry)

    def voiced(self, entry: int) -> np.ndarray:
        with self._vad_archives[self._shards[entry]].open("rb") as file:
            file.seek(self._found("vad_offset", entry) + VECTOR_HEADER - 4)
            frames = int.from_bytes(file.read(4), "little")
            return np.frombuffer(file.read(4 * frames), "<f4") > 0

    def samples(self, entry: int, first: int, count: int) -> np.ndarray:
        row = self._examples.recording_rows[entry]
        path, start, end = (column[row].as_py() for column in self._recordings.values())
        channel = self._found("channel", entry)
        if self._decoded is None or path.lower().endswith(".wav"):
            return audio.excerpt(path, channel, (start or 0) + first / audio.RATE, count)
        if entry not in self._decoded:
            ((_, blocks),) = audio.stream(path, channel, start, end)
            self._decoded.write(entry, blocks)
        return self._decoded.read(entry, first, count)

    def _found(self, column: str, entry: int) -> Any:
        return self._features[column][self._examples.feature_rows[entry]].as_py()


class _Decoded:
    """Shared by all processes forked later. Two that decode one entry at once write the same bytes."""

    def __init__(self, seconds: np.ndarray) -> None:
        # A frame to spare, as the seconds are rounded.
        sizes = np.ceil(seconds.astype(float) * audio.RATE).astype(int) + FRAME_LENGTH
        self._offsets = SAMPLE_BYTES * np.concatenate([[0], sizes.cumsum()])
        self._is_written = mmap.mmap(-1, len(sizes))
        # It has no name, so that not even a kill leaves it behind.
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def __contains__(self, entry: int) -> bool:
        return bool(self._is_written[entry])

    def write(self, entry: int, blocks: Iterable[np.ndarray]) -> None:
        offset, end = self._offsets[entry : entry + 2]
        try:
            for block in blocks:
                content = block.tobytes()[: end - offset]
                while content:
                    written = os.pwrite(self._file.fileno(), content, offset)
                    content, offset = content[written:], offset + written
        except OSError as error:
            cause = f"{tempfile.gettempdir()}: cannot hold the decoded audio ({error.strerror})"
            raise InputError(f"{cause}; set TMPDIR to a larger disk") from error
        self._is_written[entry] = 1

    def read(self, entry: int, first: int, count: int) -> np.ndarray:
        samples = np.zeros(count, np.float32)
        os.preadv(self._file.fileno(), [samples.data], self._offsets[entry] + SAMPLE_BYTES * first)
        return samples
