"""From an archive of features to one of embeddings."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch

from farvox import tabular
from farvox.archives.index import Entries, StoredMatrix, usable
from farvox.archives.writer import Writer
from farvox.errors import InputError
from farvox.nets.embedder import CPU, Embedder
from farvox.nets.model import Model


def extract(
    model_path: Path,
    features: pa.Table,
    archive: Path,
    device: torch.device = CPU,
    exact: bool = False,
    workers: int = 1,
) -> pa.Table:
    """Write each recording's embedding, the mean over its channels, and return their index."""
    model = Model.load(model_path)
    model.require_frontend(tabular.notes(features)["frontend"], model_path)
    return write_embeddings(Embedder(model.network, device, exact), features, archive, model_path, workers)


def write_embeddings(
    embedder: Embedder, features: pa.Table, archive: Path, model_name: object, workers: int
) -> pa.Table:
    good = usable(features)
    with Writer(archive) as writer:
        if len(good):
            entries = Entries(good)
            for entry, mean in _means_over_channels(embedder, entries, workers):
                name, seconds = good["id"][entry].as_py(), good["seconds"][entry].as_py()
                if not np.isfinite(mean).all():
                    raise InputError(f"{model_name}: gives an embedding that is not finite for '{name}'")
                writer.add(name, name, mean, frames=entries.frames[entry], seconds=seconds)
        bad = features.filter(tabular.positions(features["id"], good["id"]) < 0)
        for row in tabular.rows(bad.take(tabular.first_rows(bad["id"]))):
            writer.add_problem(row["id"], row["id"], row["problem"])
        return writer.index()


def _means_over_channels(
    embedder: Embedder, entries: Entries, workers: int
) -> Iterator[tuple[int, np.ndarray]]:
    """Each recording's first entry, and its embedding."""
    recordings, _ = tabular.codes(entries.table["id"])
    channel_counts = np.bincount(recordings)
    waiting: dict[int, dict[int, np.ndarray]] = defaultdict(dict)
    stored = ((entry, StoredMatrix(entries, entry)) for entry in range(len(entries)))
    for entry, vector in embedder.embed(stored, workers):
        recording = recordings[entry]
        waiting[recording][entry] = vector
        if len(waiting[recording]) == channel_counts[recording]:
            channels = waiting.pop(recording)
            yield min(channels), np.mean([channels[entry] for entry in sorted(channels)], axis=0)
