from job import inputs, outputs, params

from pathlib import Path

from farvox import tabular
from farvox.backend.fitting import EmbeddedSet
from farvox.backend.model import Backend
from farvox.backend.quality import measure_quality
from farvox.data.trials import Trials

backend, trials = Backend.load(Path(inputs.backend)), Trials.load(*map(Path, inputs.trials))
embeddings = tabular.concatenate(EmbeddedSet.read(*files).embeddings for files in params.sets)
tabular.write(Path(outputs[0]), measure_quality(backend, trials, embeddings, params.measures))
