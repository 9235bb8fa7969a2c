"""The index of a set's archives: where each entry lies, its checksum, or why it is missing.

An `.scp` file often stays byte-identical when its archives change. An index does not, so jobs depend on it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from farvox import tabular
from farvox.errors import InputError, listed

SCHEMA = pa.schema(
    {
        "id": pa.string(),  # of the recording
        "key": pa.string(),  # in the archive: the id, with a channel number if the file has several
        "archive": pa.string(),
        "offset": pa.int64(),
        "frames": pa.int32(),
        "dimension": pa.int32(),
        "checksum": pa.uint32(),
        "seconds": pa.float32(),
        "problem": pa.string(),
    }
)
# "\0B", a type of three bytes, then five bytes for each size.
VECTOR_HEADER, MATRIX_HEADER = 10, 15


def usable(index: pa.Table) -> pa.Table:
    return index.filter(pc.is_null(index["problem"])) if index["problem"].null_count < len(index) else index


def dimension(index: pa.Table) -> int:
    found = pc.unique(usable(index)["dimension"]).to_pylist()
    if len(found) > 1:
        raise InputError(
            f"{listed(pc.unique(index['archive']))}: entries differ in dimension: {listed(found)}"
        )
    if not found:
        raise InputError(f"No recording is usable:\n  {listed(index['problem'], separator=chr(10) + '  ')}")
    return found[0]


def gather(shards: Sequence[pa.Table], ids: pa.ChunkedArray) -> pa.Table:
    """The entries of the given recordings, in their order."""
    index = tabular.concatenate(shards)
    places = tabular.positions(index["id"], ids)
    wanted = tabular.first_rows(index["key"])
    wanted = wanted[places[wanted] >= 0]
    return index.take(wanted[np.argsort(places[wanted], kind="stable")])


def write_scp(path: Path, index: pa.Table) -> None:
    entries = usable(index).select(["key", "archive", "offset"])
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{row['key']} {row['archive']}:{row['offset']}\n" for row in tabular.rows(entries))


class Entries:
    """Random access to the usable entries of an index."""

    def __init__(self, index: pa.Table) -> None:
        self.dimension = dimension(index)
        self.table = usable(index)
        self.frames = self.table["frames"].to_numpy()
        self._offsets = self.table["offset"].to_numpy()
        self._archive_numbers, archives = tabular.codes(self.table["archive"])
        self._archives = archives.to_pylist()

    def __len__(self) -> int:
        return len(self.table)

    def matrix(self, entry: int, first: int = 0, count: int | None = None) -> np.ndarray:
        """`count` frames from `first` on, or all of them. Only those are read from disk."""
        frames = np.empty((self.frames[entry] if count is None else count, self.dimension), np.float32)
        archive = self._archives[self._archive_numbers[entry]]
        with Path(archive).open("rb", buffering=0) as file:
            file.seek(self._offsets[entry] + MATRIX_HEADER + 4 * self.dimension * int(first))
            if file.readinto(frames.data) != frames.nbytes:
                raise InputError(f"{archive}: cut short; delete it to have it rebuilt")
        return frames

    def vectors(self, entries: np.ndarray) -> np.ndarray:
        archives = self._archive_numbers[entries]
        if archives.min() == archives.max():
            return self._vectors_of_archive(archives[0], entries)
        vectors = np.empty((len(entries), self.dimension), np.float32)
        for archive in np.unique(archives):
            vectors[archives == archive] = self._vectors_of_archive(archive, entries[archives == archive])
        return vectors

    def vector_blocks(self, size: int = 2048) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Entry numbers and their vectors, a block at a time."""
        for first in range(0, len(self), size):
            entries = np.arange(first, min(first + size, len(self)))
            yield entries, self.vectors(entries)

    def _vectors_of_archive(self, number: int, entries: np.ndarray) -> np.ndarray:
        # Mapped anew each time, so that pages already read stop counting as this job's memory.
        content = np.memmap(self._archives[number], np.uint8, "r")
        starts = self._offsets[entries] + VECTOR_HEADER
        if starts.max() + 4 * self.dimension > len(content):
            raise InputError(f"{self._archives[number]}: cut short; delete it to have it rebuilt")
        return np.lib.stride_tricks.sliding_window_view(content, 4 * self.dimension)[starts].view(np.float32)


@dataclass(frozen=True)
class StoredMatrix:
    """An entry whose frames are read from disk when it is sliced."""

    entries: Entries
    entry: int

    def __len__(self) -> int:
        return int(self.entries.frames[self.entry])

    def __getitem__(self, span: slice) -> np.ndarray:
        frames = range(len(self))[span]
        return self.entries.matrix(self.entry, frames.start, len(frames))
