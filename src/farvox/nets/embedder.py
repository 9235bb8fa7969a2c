"""Runs a network over recordings of any number and length, in bounded memory."""

import copy
import functools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from farvox.nets.buckets import Batch, Frames, batches
from farvox.nets.convolution import Convolution
from farvox.nets.description import reach
from farvox.nets.network import Network
from farvox.nets.pooling import Summary

CPU = torch.device("cpu")
# Frames, by type of device. Chunks are a multiple of every network's stride.
BATCH_FRAMES = {"cpu": 1200, "cuda": 32768}
CHUNK_FRAMES = {"cpu": 3000, "cuda": 32768}


class Embedder:
    """Unless `exact`, wide layers run in int8 on an x86 CPU, and the frame layers in bf16 on a GPU.

    With `batch_frames=0` each recording runs alone and at once, which suits a caller that has only one.
    """

    def __init__(
        self,
        network: Network,
        device: torch.device = CPU,
        exact: bool = False,
        batch_frames: int | None = None,
    ) -> None:
        self.network, self.device, self.exact = copy.deepcopy(network).eval().to(device), device, exact
        self.is_on_gpu = device.type == "cuda"
        self.batch_frames = BATCH_FRAMES[device.type] if batch_frames is None else batch_frames
        self.chunk_frames, self.stride = CHUNK_FRAMES[device.type], network.frame_layers.stride
        self.context = self.stride * math.ceil(reach(network) / self.stride)
        for module in self.network.modules():
            if isinstance(module, Convolution) and not self.is_on_gpu:
                module.freeze(exact)

    def embed(self, recordings: Iterable[tuple[Any, Frames]]) -> Iterator[tuple[Any, np.ndarray]]:
        """From keys and features to keys and embeddings, in the order in which batches fill up."""
        waiting: Iterable[tuple[Any, np.ndarray]] = ()
        for batch in batches(recordings, self.batch_frames):
            # A batch is started before the last one's results are awaited, which keeps a GPU busy.
            embeddings = self._embeddings(batch).to(CPU, non_blocking=True)
            arrival = torch.get_device_module(self.device).Event()
            arrival.record()
            yield from waiting
            waiting = _results(batch, embeddings, arrival)
        yield from waiting

    @torch.inference_mode()
    def _embeddings(self, batch: Batch) -> Tensor:
        pooling = self.network.pooling
        if batch.rows == 1:
            ((_, features),) = batch.members
            summary = functools.reduce(pooling.merge, self._summaries_of_chunks(features))
        else:
            matrices = [features[:] for _, features in batch.members]
            summary = pooling.summarise(*self._frames(matrices, batch.rows, batch.length))
        return self.network.embedding(pooling.finish(summary))

    def _summaries_of_chunks(self, features: Frames) -> Iterator[Summary]:
        """Each chunk is read with the context that its frames depend on, and pooled without it."""
        for start in range(0, len(features), self.chunk_frames):
            before = min(start, self.context)
            chunk = features[start - before : start + self.chunk_frames + self.context]
            frames, _ = self._frames([chunk], 1, len(chunk))
            own = frames[:, before // self.stride : (before + self.chunk_frames) // self.stride]
            yield self.network.pooling.summarise(own, None)

    def _frames(self, matrices: Sequence[np.ndarray], rows: int, length: int) -> tuple[Tensor, Tensor | None]:
        features = torch.zeros(rows, length, self.network.inputs, pin_memory=self.is_on_gpu)
        lengths = torch.full((rows,), length, pin_memory=self.is_on_gpu)
        for row, matrix in enumerate(matrices):
            features.numpy()[row, : len(matrix)] = matrix
            lengths.numpy()[row] = len(matrix)
        features, lengths = (part.to(self.device, non_blocking=True) for part in (features, lengths))
        with (
            torch.autocast(self.device.type, torch.bfloat16, enabled=self.is_on_gpu and not self.exact),
            torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=False),
        ):
            frames, frame_lengths = self.network.frames(features, lengths if rows > 1 else None)
        return frames.float(), frame_lengths


def _results(batch: Batch, embeddings: Tensor, arrival: Any) -> Iterator[tuple[Any, np.ndarray]]:
    arrival.synchronize()
    yield from zip((key for key, _ in batch.members), embeddings.numpy().copy(), strict=False)
