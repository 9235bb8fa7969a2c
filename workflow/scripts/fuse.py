from job import inputs, outputs, params

import json
from pathlib import Path

import numpy as np

from farvox.data.score_files import write_scores
from farvox.evaluation.cross_validation import Scored, fuse
from farvox.evaluation.fusion import Fusion

stored = json.loads(Path(inputs.fusion).read_text())
applied = Scored.read(inputs.trials, inputs.streams, *inputs.quality)
same_list = inputs.fit_streams == inputs.streams
fitted = applied if same_list else Scored.read(inputs.fit_trials, inputs.fit_streams, *inputs.fit_quality)
weights = [*stored["weights"], *(stored["quality"][measure] for measure in applied.measures)]
fusion = Fusion(np.array(weights), stored["offset"], stored["floor"])
scores, cross_validated = fuse(applied, fitted, fusion, stored["p_target"], params.folds, params.seed)
write_scores(Path(outputs.scores), applied.trials, scores)
Path(outputs.notes).write_text(json.dumps({"cross_validated": cross_validated}))
