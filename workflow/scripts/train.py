from job import inputs, outputs, params, tables_by_name, threads

import shutil
from pathlib import Path

import torch

from farvox.training.run import HISTORY, MODEL, train_system

# On-the-fly augmentation is worth a loader process for every four threads.
workers = threads // 4 if inputs.sounds else 0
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
)
shutil.copyfile(folder / MODEL, outputs.model)
shutil.copyfile(folder / HISTORY, outputs.history)
