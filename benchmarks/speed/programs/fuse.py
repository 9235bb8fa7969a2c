"""Fusion weights through the library. Arguments: the labels, then the streams; as text or as .npy."""

import json
import sys
from pathlib import Path

import numpy as np

from farvox.allocator import keep_freed_memory
from farvox.evaluation.fusion import fit_fusion

keep_freed_memory()
key, *streams = map(Path, sys.argv[1:])
if key.suffix == ".npy":
    is_target, scores = np.load(key), np.stack([np.load(path, mmap_mode="r") for path in streams])
else:
    from kaldi_sets import read_recordings

    from farvox.data.score_files import read_scores
    from farvox.data.trial_files import read_trials

    trials = read_trials(key, read_recordings("eval"))
    is_target, scores = trials.is_target, np.stack([read_scores(path, trials) for path in streams])
fusion = fit_fusion(scores, is_target, p_target=0.01)
Path("farvox.json").write_text(json.dumps({"weights": fusion.weights.tolist(), "offset": fusion.offset}))
