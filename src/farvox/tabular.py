"""Arrow tables: how one job hands rows to the next."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def write(path: Path, table: pa.Table) -> None:
    with pa.ipc.new_file(str(path), table.schema) as writer:
        writer.write_table(table)


def read(path: Path) -> pa.Table:
    return pa.ipc.open_file(pa.memory_map(str(path))).read_all()


def concatenate(tables: Iterable[pa.Table]) -> pa.Table:
    """All rows; a column that some tables lack is empty there."""
    return pa.concat_tables(tables, promote_options="default")


def annotate(table: pa.Table, notes: Mapping[str, Any]) -> pa.Table:
    return table.replace_schema_metadata({"notes": json.dumps(notes)})


def notes(table: pa.Table) -> dict[str, Any]:
    return json.loads((table.schema.metadata or {}).get(b"notes", "{}"))


def codes(column: pa.ChunkedArray | pa.Array) -> tuple[np.ndarray, pa.Array]:
    """Each value's number among the distinct values, in order of first appearance; and those values."""
    encoded = pc.dictionary_encode(column, null_encoding="encode")
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    return encoded.indices.to_numpy(), encoded.dictionary


def positions(values: pa.ChunkedArray | pa.Array, among: pa.ChunkedArray | pa.Array) -> np.ndarray:
    """Where each value first stands in `among`; -1 if nowhere."""
    return pc.index_in(values, value_set=among).fill_null(-1).to_numpy()


def first_rows(column: pa.ChunkedArray) -> np.ndarray:
    """The row in which each distinct value first appears."""
    return np.unique(codes(column)[0], return_index=True)[1]


def runs(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The row numbers of one run after another."""
    return np.arange(lengths.sum()) + (starts - lengths.cumsum() + lengths).repeat(lengths)


def rows(table: pa.Table) -> Iterable[dict[str, Any]]:
    """Rows as dicts, without ever holding them all as Python objects."""
    for batch in table.to_batches(max_chunksize=4096):
        yield from batch.to_pylist()
