"""farvox's two stages: an archive of features for each shard, then one of embeddings."""

import sys
from pathlib import Path

# Before torch, as in the workflow's scripts.
import pyarrow  # noqa: F401
import torch
from torch.utils.data import DataLoader

from benchmarks.speed.stopwatch import time_corpora, worker_counts
from farvox.allocator import keep_freed_memory
from farvox.data.recordings import from_rows
from farvox.embedding import write_embeddings
from farvox.features.extraction import extract
from farvox.features.frontend import Frontend
from farvox.nets.embedder import Embedder
from farvox.nets.model import Model
from farvox.sources import sheet

(device,) = sys.argv[1:]
keep_freed_memory()
model = Model.load(Path("model.safetensors"))
frontend, embedder = Frontend(**model.frontend), Embedder(model.network, torch.device(device))


def embed(corpus, files, workers):
    recordings, shards = from_rows(sheet.read(corpus / "sheet.csv"))[: len(files)], max(1, workers)

    def features_of(shard):
        own = recordings[shard * len(files) // shards : (shard + 1) * len(files) // shards]
        return extract(own, frontend, corpus / f"features{shard}.ark", corpus / f"vad{shard}.ark")

    loader = DataLoader(range(shards), batch_size=None, num_workers=workers, collate_fn=features_of)
    for shard, features in enumerate(loader):
        threads = 2 if device == "cuda" else 1
        write_embeddings(embedder, features, corpus / f"embeddings{shard}.ark", "model", threads)


time_corpora(embed, lambda _: [{"workers": count} for count in worker_counts(device)], device)
