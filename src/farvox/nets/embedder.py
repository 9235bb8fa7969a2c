"""Runs a network over recordings of any number and length, in bounded memory."""

import copy
import functools
import itertools
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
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
BATCH_FRAMES = {"cpu": 832, "cuda": 32768}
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
        if self.is_on_gpu and exact:
            torch.backends.cudnn.allow_tf32 = False
        for module in self.network.modules():
            if isinstance(module, Convolution) and not self.is_on_gpu:
                module.freeze(exact)

    def embed(
        self, recordings: Iterable[tuple[Any, Frames]], workers: int = 1
    ) -> Iterator[tuple[Any, np.ndarray]]:
        """From keys and features to keys and embeddings, in the order in which batches fill up.

        Each worker is a thread with a batch of its own, so their number changes no result.
        """
        waiting = batches(recordings, self.batch_frames)
        done = map(self._results, waiting) if workers == 1 else _in_threads(self._results, waiting, workers)
        return itertools.chain.from_iterable(done)

    @torch.inference_mode()
    def _results(self, batch: Batch) -> Iterator[tuple[Any, np.ndarray]]:
        pooling = self.network.pooling
        if batch.rows == 1:
            ((_, features),) = batch.members
            summary = functools.reduce(pooling.merge, self._summaries_of_chunks(features))
        else:
            matrices = [features[:] for _, features in batch.members]
            summary = pooling.summarise(*self._frames(matrices, batch.rows, batch.length))
        embeddings = self.network.embedding(pooling.finish(summary)).cpu().numpy()
        return zip([key for key, _ in batch.members], embeddings, strict=False)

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
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.is_on_gpu and not self.exact):
            frames, frame_lengths = self.network.frames(features, lengths if rows > 1 else None)
        return frames.float(), frame_lengths


def _in_threads(function: Callable, items: Iterable[Any], workers: int) -> Iterator[Any]:
    """As `Executor.map`, which would read all the items first."""
    with ThreadPoolExecutor(workers, initializer=torch.init_num_threads) as pool:
        running: deque[Future] = deque()
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) == 2 * workers:
                yield running.popleft().result()
        yield from (future.result() for future in running)
