"""Embeds stored features in batches."""

import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch

from farvox import tabular
from farvox.archives.index import Entries, usable
from farvox.archives.writer import Writer
from farvox.errors import InputError
from farvox.nets.model import Model
from farvox.nets.network import Network

BATCH_FRAMES = 2048
BUCKETS_PER_OCTAVE = 6


def extract(model_path: Path, features: pa.Table, archive: Path) -> pa.Table:
    """Write each recording's embedding, the mean over its channels, and return their index."""
    model = Model.load(model_path)
    model.require_frontend(tabular.notes(features)["frontend"], model_path)
    good = usable(features)
    with Writer(archive) as writer:
        if len(good):
            recordings, ids = tabular.codes(good["id"])
            channel_counts, seconds = np.bincount(recordings), good["seconds"].to_numpy()
            entries = Entries(good)
            waiting: dict[int, dict[int, np.ndarray]] = defaultdict(dict)
            for entry, vector in embed_entries(model.network, entries):
                name, channels = ids[recordings[entry]].as_py(), waiting[recordings[entry]]
                if not np.isfinite(vector).all():
                    raise InputError(f"{model_path}: gives an embedding that is not finite for '{name}'")
                channels[entry] = vector
                if len(channels) == channel_counts[recordings[entry]]:
                    mean = np.mean([channels[entry] for entry in sorted(channels)], axis=0)
                    writer.add(name, name, mean, frames=entries.frames[min(channels)], seconds=seconds[entry])
                    del waiting[recordings[entry]]
        bad = features.filter(tabular.positions(features["id"], good["id"]) < 0)
        for row in tabular.rows(bad.take(tabular.first_rows(bad["id"]))):
            writer.add_problem(row["id"], row["id"], row["problem"])
        return writer.index()


@torch.inference_mode()
def embed_entries(network: Network, entries: Entries) -> Iterator[tuple[int, np.ndarray]]:
    """Entry numbers and embeddings, shortest first.

    A batch's shape follows from the entry's own length, so not even rounding depends on its neighbours.
    """
    buckets = np.array([_bucket(frames) for frames in entries.frames.tolist()])
    for length in np.unique(buckets):
        members, size = np.flatnonzero(buckets == length), max(1, BATCH_FRAMES // length)
        for first in range(0, len(members), size):
            batch = members[first : first + size]
            features, lengths = np.zeros((size, length, entries.dimension), np.float32), np.ones(size, int)
            for row, entry in enumerate(batch):
                lengths[row] = entries.frames[entry]
                features[row, : lengths[row]] = entries.matrix(entry)
            vectors = network(torch.from_numpy(features), torch.from_numpy(lengths)).numpy()
            yield from zip(batch.tolist(), vectors, strict=False)


def _bucket(frames: int) -> int:
    steps = math.ceil(BUCKETS_PER_OCTAVE * math.log2(max(frames, 32)))
    return max(frames, math.ceil(2 ** (steps / BUCKETS_PER_OCTAVE)))
