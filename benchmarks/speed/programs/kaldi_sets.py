"""Reads the sets that the benchmarks write."""

from pathlib import Path

import pyarrow as pa

from farvox.archives.vectors import import_vectors
from farvox.backend.fitting import EmbeddedSet
from farvox.data.columns import read_columns


def read_recordings(name: str) -> pa.Table:
    ids, speakers = pa.Table.from_batches(read_columns(Path(name, "utt2spk"))).columns
    return pa.table({"id": ids, "group": ids, "speaker": speakers})


def read_set(name: str) -> EmbeddedSet:
    recordings = read_recordings(name)
    index = import_vectors([Path(f"{name}.ark")], recordings["id"], Path(f"{name}.converted.ark"))
    return EmbeddedSet(name, recordings, index)
