from job import gpus, inputs, outputs, params, tables_by_name, threads

from pathlib import Path

# First, or PyPI's torch loads the system's libstdc++, which may be too old for conda's packages.
import pyarrow  # noqa: F401
import torch

from farvox import stored
from farvox.training.run import HISTORY, MODEL, train_system

MOST_LOADERS_PER_GPU = 15

if gpus:
    # One thread drives each GPU, and the rest read for it.
    workers = min(max(1, threads // gpus - 1), MOST_LOADERS_PER_GPU)
    torch.set_num_threads(1)
else:
    # Reading audio is worth a loader process for every eight threads.
    reads_audio = any(objective["augment"] for objective in params.system["objectives"])
    workers = threads // 8 if reads_audio else 0
    torch.set_num_threads(threads - workers)
folder = train_system(
    params.system,
    tables_by_name([*inputs.sets, *inputs.sounds]),
    tables_by_name(inputs.features),
    Path(inputs.start[0]) if inputs.start else None,
    Path(params.runs),
    seed=params.seed,
    code=params.code,
    workers=workers,
    gpus=gpus,
)
stored.write_whole(Path(outputs.model), (folder / MODEL).read_bytes())
stored.write_whole(Path(outputs.history), (folder / HISTORY).read_bytes())
