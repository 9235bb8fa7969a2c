"""600,000 trials among 150,000 recordings, the shape of VoxCeleb1-E, scored with a PLDA that Kaldi fitted."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.speed import backend, embeddings, measure
from benchmarks.speed.embeddings import RESULTS
from benchmarks.speed.measure import Comparison

SCORES = f"{RESULTS}/scores/list/outside.kaldi.txt"
# Both sides start from the raw embeddings, so Kaldi has to project them first.
KALDI = f"""{backend.KALDI_PROJECTION}
normalised eval > normalised.ark
ivector-plda-scoring plda ark:normalised.ark ark:normalised.ark pairs kaldi.txt
"""


def write_inputs(folder: Path, scale: int = 1) -> None:
    """A larger `scale` shows how time and memory grow."""
    backend.write_training_set(folder, 6000, 600)
    measure.shell(backend.KALDI_FIT, folder)

    # Each recording is enrolled four times: twice against its own speaker, and twice against anyone.
    rng, per_speaker = np.random.default_rng(4), 120
    speakers = np.arange(150_000 * scale) // per_speaker
    enrol = np.arange(len(speakers)).repeat(4)
    test = rng.integers(len(speakers), size=len(enrol))
    test[::2] = speakers[enrol[::2]] * per_speaker + (enrol[::2] + 1 + test[::2] % 119) % per_speaker
    ids = embeddings.write_set(folder, "eval", speakers, seed=3)
    embeddings.write_trials(folder, ids, enrol, test, speakers[enrol] == speakers[test])
    files = {"mean": "mean.vec", "lda": "lda.mat", "plda": "plda"}
    embeddings.write_study(folder, SCORES, ["eval"], backends={"kaldi": {"kaldi": files}})


def run(folder: Path) -> Iterator[Comparison]:
    write_inputs(folder)
    work, peer = "600,000 sparse trials", "Kaldi's projection and scoring"
    kaldi = measure.shell(KALDI, folder)

    library = embeddings.program("import_and_score", folder)
    embeddings.require_same_scores(folder / "farvox.txt", folder / "kaldi.txt")
    yield Comparison(f"{work}: library", peer, kaldi, library)

    rules = embeddings.make(SCORES, folder)
    embeddings.require_same_scores(folder / SCORES, folder / "kaldi.txt")
    yield Comparison(f"{work}: rules", peer, kaldi, rules)
