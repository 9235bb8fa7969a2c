"""LDA and PLDA from 200,000 embeddings, adapted to 10,000; then 3.6 million trials scored and evaluated."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.speed import embeddings, measure
from benchmarks.speed.embeddings import LDA_RANK, RESULTS
from benchmarks.speed.measure import Comparison

TABLE = f"{RESULTS}/tables/results.csv"
# Kaldi's sre16 recipe, but each set is projected once, and the evaluation stops at the EER.
KALDI_PROJECTION = """
normalised() {
    ivector-subtract-global-mean mean.vec ark:$1.ark ark:- |
        transform-vec lda.mat ark:- ark:- | ivector-normalize-length ark:- ark:-
}
"""
KALDI_FIT = f"""{KALDI_PROJECTION}
ivector-mean ark:train.ark mean.vec
ivector-subtract-global-mean mean.vec ark:train.ark ark:- |
    ivector-compute-lda --dim={LDA_RANK} ark:- ark:train/utt2spk lda.mat
normalised train | ivector-compute-plda ark:spk2utt ark:- plda
"""
KALDI_REST = """
normalised domain | ivector-adapt-plda --within-covar-scale=0.75 --between-covar-scale=0.25 plda ark:- adapted
normalised eval > normalised.ark
ivector-plda-scoring adapted ark:normalised.ark ark:normalised.ark pairs kaldi.txt
cut -d ' ' -f 3 kaldi.txt | paste -d ' ' - labels | compute-eer -
"""


def write_training_set(folder: Path, recordings: int, speakers: int) -> None:
    owners = np.sort(np.random.default_rng(1).integers(speakers, size=recordings))
    ids = embeddings.write_set(folder, "train", owners, seed=1).to_pylist()
    by_speaker = itertools.groupby(ids, key=lambda name: name.partition("-")[0])
    (folder / "spk2utt").write_text("".join(f"{speaker} {' '.join(own)}\n" for speaker, own in by_speaker))


def write_inputs(folder: Path, scale: int = 1) -> None:
    """A larger `scale` shows how time and memory grow."""
    write_training_set(folder, 200_000 * scale, 6000 * scale)
    embeddings.write_set(folder, "domain", np.arange(10_000 * scale) // 20, seed=2, shift=0.2)
    embeddings.write_dense_trials(folder, tests=18_000 * scale)
    measure.shell("cut -d ' ' -f 3 key > labels", folder)
    backends = {"adapted": {"fit": "train", "lda": LDA_RANK, "adapt": "domain"}}
    embeddings.write_study(folder, TABLE, ["train", "domain", "eval"], backends=backends)


def run(folder: Path) -> Iterator[Comparison]:
    write_inputs(folder)
    work, peer = "Back end, 200,000 embeddings and 3.6 M trials", "Kaldi's chain"
    kaldi = measure.shell(KALDI_FIT + KALDI_REST, folder)

    library = embeddings.program("fit_and_score", folder, str(LDA_RANK))
    embeddings.require_same_scores(folder / "farvox.txt", folder / "kaldi.txt")
    yield Comparison(f"{work}: library", peer, kaldi, library)

    rules = embeddings.make(TABLE, folder)
    embeddings.require_same_scores(folder / RESULTS / "scores/list/outside.adapted.txt", folder / "kaldi.txt")
    yield Comparison(f"{work}: rules", peer, kaldi, rules)
