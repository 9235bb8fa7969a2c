from job import inputs, outputs, params

from pathlib import Path

from farvox import tabular
from farvox.backend.enrolment import with_copies
from farvox.backend.fitting import EmbeddedSet
from farvox.backend.model import Backend
from farvox.backend.scoring import score_trials
from farvox.data.score_files import write_scores
from farvox.data.trials import Trials

trials = Trials.load(*map(Path, inputs.trials))
embeddings = tabular.concatenate(EmbeddedSet.read(*files).embeddings for files in params.sets)
copies = [EmbeddedSet.read(*files) for files in params.copies]
scores = score_trials(Backend.load(Path(inputs.backend)), *with_copies(trials, embeddings, copies))
write_scores(Path(outputs[0]), trials, scores)
