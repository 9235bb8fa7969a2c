from job import inputs, outputs, params

from pathlib import Path

from farvox import tabular
from farvox.backend.fitting import EmbeddedSet
from farvox.backend.model import Backend
from farvox.backend.scoring import score_trials
from farvox.data.score_files import write_scores
from farvox.data.trials import Trials

trials = Trials.load(*map(Path, inputs.trials))
embeddings = tabular.concatenate(EmbeddedSet.read(*files).embeddings for files in params.sets)
write_scores(Path(outputs[0]), trials, score_trials(Backend.load(Path(inputs.backend)), trials, embeddings))
