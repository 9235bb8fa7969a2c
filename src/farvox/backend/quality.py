"""What a side's own embedding says of how far its scores can be trusted."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from farvox.backend.cohort import impostor_statistics
from farvox.backend.model import Backend
from farvox.backend.sides import Sides
from farvox.data.trials import Trials


def measure_quality(
    backend: Backend, trials: Trials, embeddings: pa.Table, measures: Sequence[str]
) -> pa.Table:
    """A row for each side, and a column for each of `duration`, `magnitude` and `cohort` that is named."""
    sides = Sides(trials, embeddings)
    count = len(sides.counts)
    lengths, vectors = np.empty(count, np.float32), np.empty((count, backend.rank), np.float32)
    for numbers, block in sides.blocks():
        lengths[numbers], vectors[numbers] = np.linalg.norm(block, axis=1), backend.prepare(block)
    ways = {
        "duration": lambda: np.log(sides.speech_frames()),
        "magnitude": lambda: np.log(np.maximum(lengths, np.finfo(np.float32).tiny)),
        "cohort": lambda: impostor_statistics(backend, vectors, np.arange(count))[0],
    }
    return pa.table({name: ways[name]().astype(np.float32) for name in measures})
