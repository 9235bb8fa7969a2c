"""Writes an archive and its index."""

import zlib
from pathlib import Path
from typing import Any, Self

import kaldiio
import numpy as np
import pyarrow as pa

from farvox.archives.index import SCHEMA


class Writer:
    def __init__(self, path: Path) -> None:
        self._name = str(path)
        self._file = path.open("wb", buffering=1 << 20)
        self._entries: list[dict[str, Any]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def add(self, recording: str, key: str, values: np.ndarray, **details: Any) -> dict[str, Any]:
        """Append a matrix or a vector. The caller may still amend the entry that is returned."""
        values = np.ascontiguousarray(values, np.float32)
        self._file.write(f"{key} ".encode())
        entry = {
            "id": recording,
            "key": key,
            "archive": self._name,
            "offset": self._file.tell(),
            "frames": len(values) if values.ndim == 2 else None,
            "dimension": values.shape[-1],
            "checksum": zlib.crc32(values.data),
            **details,
        }
        kaldiio.save_mat(self._file, values)
        self._entries.append(entry)
        return entry

    def add_problem(self, recording: str, key: str, problem: str) -> None:
        self._entries.append({"id": recording, "key": key, "problem": problem})

    def index(self, **further_columns: pa.DataType) -> pa.Table:
        return pa.Table.from_pylist(self._entries, pa.schema([*SCHEMA, *further_columns.items()]))
