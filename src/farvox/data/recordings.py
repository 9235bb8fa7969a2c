"""The table of recordings that every corpus and set is stored as."""

import itertools
import os
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from farvox import tabular
from farvox.errors import InputError, listed
from farvox.sources.rows import Row

LOCATION = ("path", "channel", "start", "end")
# Any further column is a condition, held as text.
COLUMNS = {
    "id": pa.string(),
    "group": pa.string(),
    "speaker": pa.string(),
    "path": pa.string(),
    "channel": pa.int32(),
    "start": pa.float64(),
    "end": pa.float64(),
    "_origin": pa.string(),  # the group that a derived copy was made from
    "_source": pa.string(),  # the original's file and start, to know it under another id
}
# Between the sources of joined clips. No path can hold it.
SOURCE_SEPARATOR = "\0"


def from_rows(rows: Iterable[Row]) -> pa.Table:
    remaining, tables = iter(rows), [pa.schema(COLUMNS).empty_table()]
    working_folder = os.getcwd()
    while batch := list(itertools.islice(remaining, 20_000)):
        for row in batch:
            if "_origin" not in row:
                row["_origin"] = row.setdefault("group", row["id"])
                if "path" in row:
                    file = os.path.normpath(os.path.join(working_folder, row["path"]))
                    row["_source"] = f"{file}@{row.get('start', 0.0)}"
        conditions = sorted(set().union(*batch) - COLUMNS.keys())
        schema = pa.schema(COLUMNS | dict.fromkeys(conditions, pa.string()))
        tables.append(pa.Table.from_pylist(batch, schema))
    return tabular.concatenate(tables)


def checked(recordings: pa.Table, place: str) -> pa.Table:
    """The same rows with each group's together, or an error if they cannot be told apart."""
    if not len(recordings):
        raise InputError(f"{place}: has no recordings")
    numbers, ids = tabular.codes(recordings["id"])
    if len(ids) < len(recordings):
        repeated = ids.filter(np.bincount(numbers) > 1)
        raise InputError(f"{place}: different recordings have the same id: {listed(repeated)}")
    groups, names = tabular.codes(recordings["group"])
    if len(names) == len(recordings):
        return recordings
    speakers = tabular.codes(speaker_column(recordings))[0]
    mixed = speakers != speakers[tabular.first_rows(recordings["group"])][groups]
    if mixed.any():
        found = listed(pc.unique(recordings["group"].filter(mixed)))
        raise InputError(f"{place}: a group is one utterance, but these have several speakers: {found}")
    return recordings if (np.diff(groups) >= 0).all() else recordings.take(np.argsort(groups, kind="stable"))


def location(row: Row) -> tuple[str, Any, Any, Any]:
    """The arguments that `farvox.audio` needs to read a row."""
    if row["path"] is None:
        raise InputError(f"'{row['id']}' has no audio file")
    return row["path"], row["channel"], row["start"], row["end"]


def shard(recordings: pa.Table, number: int, count: int) -> pa.Table:
    """One of `count` runs of whole groups."""
    groups, names = tabular.codes(recordings["group"])
    first, end = np.searchsorted(groups, [len(names) * number // count, len(names) * (number + 1) // count])
    return recordings.slice(first, end - first)


def speaker_column(recordings: pa.Table) -> pa.ChunkedArray:
    """Empty where the labels are hidden, and the table has no such column."""
    if "speaker" in recordings.column_names:
        return recordings["speaker"]
    return pa.chunked_array([pa.nulls(len(recordings), pa.string())])


def without_speakers(recordings: pa.Table) -> pa.Table:
    return recordings.select([name for name in recordings.column_names if name != "speaker"])


def with_speakers(recordings: pa.Table, speakers: pa.Array | pa.ChunkedArray) -> pa.Table:
    return without_speakers(recordings).add_column(list(COLUMNS).index("speaker"), "speaker", speakers)


def speakers_of(recordings: pa.Table, ids: pa.ChunkedArray, purpose: str) -> pa.ChunkedArray:
    speakers = speaker_column(recordings).take(tabular.positions(ids, recordings["id"]))
    if speakers.null_count:
        unlabelled = listed(ids.filter(pc.is_null(speakers)))
        raise InputError(f"{purpose} needs speakers, but these recordings have none: {unlabelled}")
    return speakers
