from job import gpus, inputs, outputs, params, threads

from pathlib import Path

# First, or PyPI's torch loads the system's libstdc++, which may be too old for conda's packages.
import pyarrow  # noqa: F401
import torch

from farvox import tabular
from farvox.devices import first_device
from farvox.embedding import extract

# A batch to each thread scales better than threads to each batch.
torch.set_num_threads(1)
features = tabular.read(Path(inputs.entries))
device = first_device(gpus)
index = extract(Path(inputs.model), features, Path(outputs.archive), device, params.exact, threads)
tabular.write(Path(outputs.entries), index)
