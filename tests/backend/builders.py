"""Small embedded sets and trial lists, and Kaldi's recipe for them."""

import itertools

import kaldiio
import numpy as np

from farvox.archives.writer import Writer
from farvox.backend.fitting import EmbeddedSet
from farvox.backend.scoring import score_trials
from farvox.data.recordings import from_rows
from farvox.data.trial_files import read_trials
from farvox.evaluation import evaluate

SCALES = {"within": 0.75, "between": 0.25}


def voices(name, counts, dimension=24, shift=0.0, stretch=1.0):
    """Vectors by `<speaker>-<number>`, with `counts` of them for each speaker."""
    # Variances that span four orders of magnitude, as those of real embeddings do.
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(dimension, dimension))).Q
    mixing = np.geomspace(5, 0.05, dimension)[:, None] * rotation
    rng, spread = np.random.default_rng(list(name.encode())), np.geomspace(3, 0.3, dimension)
    vectors = {}
    for speaker, count in enumerate(counts):
        position = spread * rng.normal(size=dimension)
        for number in range(count):
            vector = (position + shift + stretch * rng.normal(size=dimension)) @ mixing + 5
            vectors[f"{name}{speaker:03}-{number}"] = vector.astype(np.float32)
    return vectors


def speaker_of(name):
    return name.rpartition("-")[0]


def by_speaker(names):
    return {speaker: list(own) for speaker, own in itertools.groupby(sorted(names), speaker_of)}


def write_lines(path, lines):
    path.write_text("".join(" ".join(map(str, words)) + "\n" for words in lines))
    return path


def embedded(folder, name, vectors, groups=None):
    """A text in place of a vector is the reason why there is none."""
    with Writer(folder / f"{name}.ark") as writer:
        for key, vector in vectors.items():
            (writer.add_problem if isinstance(vector, str) else writer.add)(key, key, vector)
        rows = [
            {"id": key, "speaker": speaker_of(key), "group": (groups or {}).get(key, key)} for key in vectors
        ]
        return EmbeddedSet(name, from_rows(rows), writer.index())


def trials_of(folder, tested, pairs, models=None):
    models_file = models and write_lines(folder / "models", ([name, *own] for name, own in models.items()))
    return read_trials(write_lines(folder / "pairs", pairs), tested.recordings, models_file)


def score(folder, backend, tested, pairs, models=None):
    return score_trials(backend, trials_of(folder, tested, pairs, models), tested.embeddings)


def error_rate(folder, backend, vectors):
    """The EER over all pairs."""
    pairs = list(itertools.combinations(vectors, 2))
    scores = score(folder, backend, embedded(folder, "tested", vectors), pairs)
    return evaluate(scores, [speaker_of(a) == speaker_of(b) for a, b in pairs]).eer


class Recipe:
    """The steps of Kaldi's sre16 recipe, in the working folder."""

    def __init__(self, kaldi, folder):
        self.kaldi, self.folder = kaldi, folder

    def fit(self, vectors, rank, binary="true"):
        """Writes mean.vec, lda.mat and plda."""
        kaldiio.save_ark("raw.ark", vectors)
        write_lines(self.folder / "utt2spk", ([key, speaker_of(key)] for key in vectors))
        self._write_speakers(by_speaker(vectors))
        form = f"--binary={binary}"
        self.kaldi("ivector-mean", form, "ark:raw.ark", "mean.vec")
        self.kaldi("ivector-subtract-global-mean", "mean.vec", "ark:raw.ark", "ark:centred.ark")
        if rank:
            self.kaldi(
                "ivector-compute-lda", form, f"--dim={rank}", "ark:centred.ark", "ark:utt2spk", "lda.mat"
            )
        else:
            kaldiio.save_mat("lda.mat", np.eye(len(next(iter(vectors.values())))))
        self.kaldi("ivector-compute-plda", form, "ark:spk2utt", self._normalised("raw"), "plda")

    def recentre(self, vectors):
        kaldiio.save_ark("raw.ark", vectors)
        self.kaldi("ivector-mean", "ark:raw.ark", "mean.vec")

    def adapt(self, vectors):
        kaldiio.save_ark("raw.ark", vectors)
        scales = [f"--{name}-covar-scale={scale}" for name, scale in SCALES.items()]
        self.kaldi("ivector-adapt-plda", *scales, "plda", self._normalised("raw"), "plda")

    def score(self, vectors, pairs, models=None, scoring="plda"):
        kaldiio.save_ark("raw.ark", vectors)
        self._write_speakers(models or {key: [key] for key in vectors})
        self.kaldi("ivector-mean", "ark:spk2utt", "ark:raw.ark", "ark:enrol.ark", "ark,t:counts")
        sides, trials = [self._normalised("enrol"), self._normalised("raw")], self.folder / "kaldi-pairs"
        write_lines(trials, pairs)
        if scoring == "plda":
            self.kaldi("ivector-plda-scoring", "--num-utts=ark:counts", "plda", *sides, trials, "scores")
        else:
            self.kaldi("ivector-compute-dot-products", trials, *sides, "scores")
        return np.loadtxt("scores", usecols=2)

    def _write_speakers(self, recordings):
        write_lines(self.folder / "spk2utt", ([name, *own] for name, own in recordings.items()))

    def _normalised(self, name):
        self.kaldi("ivector-subtract-global-mean", "mean.vec", f"ark:{name}.ark", "ark:centred.ark")
        self.kaldi("transform-vec", "lda.mat", "ark:centred.ark", "ark:projected.ark")
        self.kaldi("ivector-normalize-length", "ark:projected.ark", f"ark:{name}.normalised.ark")
        return f"ark:{name}.normalised.ark"
