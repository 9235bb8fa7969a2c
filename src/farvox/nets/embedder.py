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

from farvox.nets.attention import Attentive
from farvox.nets.buckets import Batch, Frames, batches
from farvox.nets.convolution import Convolution
from farvox.nets.description import reach
from farvox.nets.network import Network
from farvox.nets.pooling import Pooling, Statistics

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
        # A pooling that weighs frames by a softmax magnifies int8's errors.
        tolerates_int8 = type(network.pooling) is Statistics
        for module in self.network.modules():
            if isinstance(module, Convolution) and not self.is_on_gpu:
                module.freeze(exact or not tolerates_int8)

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
        first = batch.members[0][1]
        if batch.rows == 1 and len(first) > self.chunk_frames:
            pooled = self._pooled_in_passes(first)
        else:
            features, lengths = self._padded([own[:] for _, own in batch.members], batch.rows, batch.length)
            with self._precision():
                frames, frame_lengths = self.network.frames(features, lengths if batch.rows > 1 else None)
            pooled = self.network.pooling(frames.float(), frame_lengths)
        embeddings = self.network.of_pooled(pooled).cpu().numpy()
        return zip([key for key, _ in batch.members], embeddings, strict=False)

    def _pooled_in_passes(self, features: Frames) -> Tensor:
        """Whatever reads the whole recording takes a pass over it, with the results of those before."""
        known: list[Tensor] = []
        for overview in self.network.frame_layers.overviews:
            known.append(_merged(overview, self._chunks(features, known)))
        pooling = self.network.pooling
        if not isinstance(pooling, Attentive):
            return _merged(pooling, self._chunks(features, known))
        context = _merged(pooling.overview, self._chunks(features, known))
        return _merged(pooling, self._chunks(features, known), context)

    def _chunks(self, features: Frames, known: Sequence[Tensor]) -> Iterator[Tensor]:
        """Each is read with the context that its frames depend on, and given without it."""
        for start in range(0, len(features), self.chunk_frames):
            before = min(start, self.context)
            chunk = features[start - before : start + self.chunk_frames + self.context]
            values, _ = self._padded([chunk], 1, len(chunk))
            with self._precision():
                frames = self.network.frame_layers.of_chunk(self.network.standardise(values), known)
            yield frames[:, before // self.stride : (before + self.chunk_frames) // self.stride].float()

    def _padded(self, matrices: Sequence[np.ndarray], rows: int, length: int) -> tuple[Tensor, Tensor]:
        features = torch.zeros(rows, length, self.network.inputs, pin_memory=self.is_on_gpu)
        lengths = torch.full((rows,), length, pin_memory=self.is_on_gpu)
        for row, matrix in enumerate(matrices):
            features.numpy()[row, : len(matrix)] = matrix
            lengths.numpy()[row] = len(matrix)
        return features.to(self.device, non_blocking=True), lengths.to(self.device, non_blocking=True)

    def _precision(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.is_on_gpu and not self.exact)


def _merged(pooling: Pooling, chunks: Iterable[Tensor], *context: Tensor) -> Tensor:
    summaries = (pooling.summarise(frames, None, *context) for frames in chunks)
    return pooling.finish(functools.reduce(pooling.merge, summaries))


def _in_threads(function: Callable, items: Iterable[Any], workers: int) -> Iterator[Any]:
    """As `Executor.map`, which would read all the items first."""
    with ThreadPoolExecutor(workers, initializer=torch.init_num_threads) as pool:
        running: deque[Future] = deque()
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) == 2 * workers:
                yield running.popleft().result()
        yield from (future.result() for future in running)
