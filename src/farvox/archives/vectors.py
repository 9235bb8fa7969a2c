"""Imports outside embeddings. Kaldi's usual form, binary float vectors, is indexed where it lies."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from farvox import tabular
from farvox.archives.foreign import copy_entries, open_binary
from farvox.archives.index import SCHEMA, VECTOR_HEADER
from farvox.sources.scp import script_entries

BLOCK_BYTES = 1 << 19
OPENING = re.compile(rb"\S+ (\0BFV \x04(....))", re.DOTALL)


class _Unusual(Exception):
    """Another form, or a fault: the general reader converts the one and explains the other."""


def import_vectors(sources: Sequence[Path], ids: pa.ChunkedArray, archive: Path) -> pa.Table:
    """The index of the given recordings' vectors. `archive` receives them only if they need converting."""
    try:
        indexes = [_index_scp(path) if path.suffix == ".scp" else _index(path) for path in sources]
        index = tabular.concatenate(indexes)
        found = tabular.positions(index["id"], ids)
        if not (np.bincount(found[found >= 0], minlength=len(ids)) == 1).all():
            raise _Unusual
    except _Unusual:
        return copy_entries(sources, ids.to_pylist(), archive, axes=1)
    archive.write_bytes(b"")
    return index.filter(found >= 0)


def _index_scp(path: Path) -> pa.Table:
    if not (entries := list(script_entries(path))):
        raise _Unusual
    keys, archives, offsets = zip(*entries, strict=True)
    index = tabular.concatenate(_index(archive) for archive in dict.fromkeys(archives))
    rows = tabular.positions(pa.array(keys), index["key"])
    index = index.take(rows[rows >= 0])
    if tuple(index["archive"].to_pylist()) != archives or tuple(index["offset"].to_pylist()) != offsets:
        raise _Unusual
    return index


def _index(path: Path | str) -> pa.Table:
    keys, starts, checksums = [], [], []
    for block_keys, block_starts, vectors in _blocks(Path(path)):
        # One product shows both a change of content and a value that is not finite.
        with np.errstate(all="ignore"):
            fingerprints = vectors @ np.sin(np.arange(1, vectors.shape[1] + 1, dtype=np.float32))
        if not np.isfinite(fingerprints).all():
            raise _Unusual
        keys.append(pa.array(block_keys, pa.binary()))
        starts.append(block_starts)
        checksums.append(fingerprints.view(np.uint32))
    try:
        ids = pa.concat_arrays(keys).cast(pa.string())
    except pa.ArrowInvalid as error:
        raise _Unusual from error
    known = {
        "id": ids,
        "key": ids,
        "archive": pa.repeat(str(path), len(ids)),
        "offset": np.concatenate(starts) - VECTOR_HEADER,
        "dimension": np.full(len(ids), vectors.shape[1], np.int32),
        "checksum": np.concatenate(checksums),
    }
    return pa.table({field.name: pa.nulls(len(ids), field.type) for field in SCHEMA} | known)


def _blocks(path: Path) -> Iterator[tuple[list[bytes], np.ndarray, np.ndarray]]:
    """Keys, where in the file their vectors start, and the vectors."""
    with open_binary(path) as file:
        block, position = file.read(BLOCK_BYTES), 0
        if not (opening := OPENING.match(block)) or not (size := 4 * int.from_bytes(opening[2], "little")):
            raise _Unusual
        # Whatever is not a whole entry ends the search, as an empty key.
        entry = re.compile(rb"(\S+) %s.{%d}|.+" % (re.escape(opening[1]), min(size, BLOCK_BYTES)), re.DOTALL)
        while block:
            if not (keys := list(filter(None, entry.findall(block)))):
                raise _Unusual
            ends = np.cumsum(np.fromiter(map(len, keys), int, len(keys)) + 1 + VECTOR_HEADER + size)
            windows = np.ndarray((len(block) - size + 1, size // 4), np.float32, block, strides=(1, 4))
            yield keys, position + ends - size, windows[ends - size]
            position = file.seek(position + ends[-1])
            block = file.read(BLOCK_BYTES)
