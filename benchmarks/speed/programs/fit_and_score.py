"""The whole back end through the library, from Kaldi's archives to a score file and its metrics."""

import sys
from pathlib import Path

from kaldi_sets import read_set

from farvox.allocator import keep_freed_memory
from farvox.backend.fitting import adapt, fit_backend
from farvox.backend.scoring import score_trials
from farvox.data.score_files import write_scores
from farvox.data.trial_files import read_trials
from farvox.evaluation import evaluate

keep_freed_memory()
backend = fit_backend(read_set("train"), "plda", lda=int(sys.argv[1]), iterations=10)
backend = adapt(backend, read_set("domain"), {"within": 0.75, "between": 0.25})
tested = read_set("eval")
trials = read_trials(Path("key"), tested.recordings)
scores = score_trials(backend, trials, tested.embeddings)
write_scores(Path("farvox.txt"), trials, scores)
print(evaluate(scores, trials.is_target))
