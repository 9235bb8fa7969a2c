"""Writes an archive and its index."""

import zlib
from pathlib import Path
from typing import Any, Self

import kaldiio
import numpy as np
import pyarrow as pa

from farvox.archives.index import SCHEMA

Entry = dict[str, Any]
# As dicts, entries take several times the memory that they do in a table.
WAITING_ENTRIES = 4096


class Writer:
    def __init__(self, path: Path, **further_columns: pa.DataType) -> None:
        self._name = str(path)
        self._file = path.open("wb", buffering=1 << 20)
        self._schema = pa.schema([*SCHEMA, *further_columns.items()])
        self._waiting: list[Entry] = []
        self._tables: list[pa.Table] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def add(self, recording: str, key: str, values: np.ndarray, **details: Any) -> None:
        self.note({"id": recording, **self.store(key, values), **details})

    def add_problem(self, recording: str, key: str, problem: str) -> None:
        self.note({"id": recording, "key": key, "problem": problem})

    def store(self, key: str, values: np.ndarray) -> Entry:
        """Append a matrix or a vector to the archive alone."""
        values = np.ascontiguousarray(values, np.float32)
        self._file.write(f"{key} ".encode())
        offset = self._file.tell()
        kaldiio.save_mat(self._file, values)
        return {
            "key": key,
            "archive": self._name,
            "offset": offset,
            "frames": len(values) if values.ndim == 2 else None,
            "dimension": values.shape[-1],
            "checksum": zlib.crc32(values.data),
        }

    def note(self, entry: Entry) -> None:
        """Append a row to the index alone."""
        self._waiting.append(entry)
        if len(self._waiting) == WAITING_ENTRIES:
            self._tables.append(pa.Table.from_pylist(self._waiting, self._schema))
            self._waiting = []

    def index(self) -> pa.Table:
        return pa.concat_tables([*self._tables, pa.Table.from_pylist(self._waiting, self._schema)])
