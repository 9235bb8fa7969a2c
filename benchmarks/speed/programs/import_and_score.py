"""Scores a list through the library, from Kaldi's archive and Kaldi's model."""

from pathlib import Path

from kaldi_sets import read_set

from farvox.allocator import keep_freed_memory
from farvox.backend.kaldi_files import import_backend
from farvox.backend.scoring import score_trials
from farvox.data.score_files import write_scores
from farvox.data.trial_files import read_trials

keep_freed_memory()
backend = import_backend(Path("mean.vec"), Path("lda.mat"), Path("plda"))
tested = read_set("eval")
trials = read_trials(Path("pairs"), tested.recordings)
write_scores(Path("farvox.txt"), trials, score_trials(backend, trials, tested.embeddings))
