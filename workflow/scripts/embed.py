from job import gpus, inputs, outputs, threads

from pathlib import Path

import torch

from farvox import tabular
from farvox.devices import first_device
from farvox.embedding import extract

# A batch to each thread scales better than threads to each batch.
torch.set_num_threads(1)
features = tabular.read(Path(inputs.entries))
index = extract(Path(inputs.model), features, Path(outputs.archive), first_device(gpus), workers=threads)
tabular.write(Path(outputs.entries), index)
