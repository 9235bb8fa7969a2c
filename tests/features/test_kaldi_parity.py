"""Our values beside those of Kaldi's own programs, on generated and on real speech."""

import csv

import kaldiio
import numpy as np
import pytest

from farvox import audio
from farvox.features import fbank, pitch
from farvox.features.cmvn import sliding_cmvn
from farvox.features.pitch_features import PitchTracker
from farvox.features.pitch_search import LAGS
from farvox.features.vad import voiced_frames
from features.signals import VAD, frontend, on_16_bits, saved, speech

VAD_OPTIONS = (
    "--vad-energy-threshold=5.5",
    "--vad-energy-mean-scale=0.5",
    "--vad-frames-context=2",
    "--vad-proportion-threshold=0.12",
)


class Corpus:
    def __init__(self, sounds, folder, kaldi):
        self.sounds, self.folder, self._kaldi = sounds, folder, kaldi
        paths = [saved(folder / f"{n}.wav", samples, subtype="PCM_16") for n, samples in enumerate(sounds)]
        (folder / "wav.scp").write_text("".join(f"{path.stem} {path}\n" for path in paths))
        self.waves = f"scp:{folder}/wav.scp"

    def kaldi(self, program, *arguments):
        """What the program makes of each recording. It stays in `self.made_by(program)`."""
        self._kaldi(program, *arguments, self.made_by(program))
        return [values for _, values in kaldiio.load_ark(str(self.folder / program))]

    def made_by(self, program):
        return f"ark:{self.folder / program}"

    def fbank(self, bins=40, taper="povey"):
        options = ["--dither=0", f"--num-mel-bins={bins}", f"--window-type={taper}"]
        return self.kaldi("compute-fbank-feats", *options, self.waves)


@pytest.fixture(scope="module", params=["generated", "pocket"])
def corpus(request, tmp_path_factory, kaldi):
    if request.param == "generated":
        # The last is longer than a decoded block, and than the pitch search's history.
        lengths = [0.1, 0.5, 1, 1, 2, 2.99, 3.02, 5, 8, 13, 70]
        sounds = [speech(seconds, start=6 * number) for number, seconds in enumerate(lengths)]
    else:
        folder = request.getfixturevalue("pocket")
        with (folder / "recordings.tsv").open(encoding="utf-8") as file:
            rows = [row for row in csv.DictReader(file, delimiter="\t") if row["split"] == "train"]
        sounds = [on_16_bits(0.99 * audio.read(folder / row["path"])) for row in rows[:: len(rows) // 100]]
    return Corpus(sounds, tmp_path_factory.mktemp(request.param), kaldi)


@pytest.mark.parametrize(("bins", "taper"), [(23, "povey"), (40, "povey"), (80, "povey"), (80, "hamming")])
def test_fbank(corpus, bins, taper):
    theirs = np.concatenate(corpus.fbank(bins, taper))
    differences = abs(np.concatenate([fbank(samples, bins, taper) for samples in corpus.sounds]) - theirs)
    # Further below a frame's strongest bin, float32 rounding puts Kaldi itself more than 2e-3 from the truth.
    within_80_db = theirs > theirs.max(axis=1, keepdims=True) - np.log(1e8)
    assert differences[within_80_db].max() < 2e-3
    assert np.mean(differences < 2e-3) > 0.9999


@pytest.mark.parametrize(("window", "variance"), [(300, True), (300, False), (51, True)])
def test_sliding_normalisation(corpus, window, variance):
    plain = corpus.fbank()
    options = ["--center=true", f"--cmn-window={window}", f"--norm-vars={str(variance).lower()}"]
    normalised = corpus.kaldi("apply-cmvn-sliding", *options, corpus.made_by("compute-fbank-feats"))
    for features, theirs in zip(plain, normalised, strict=True):
        ours = sliding_cmvn(features.copy(), window, variance, np.ones(len(features), bool))
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-4)


def test_vad(corpus):
    corpus.kaldi("compute-mfcc-feats", "--dither=0", corpus.waves)
    theirs = np.concatenate(corpus.kaldi("compute-vad", *VAD_OPTIONS, corpus.made_by("compute-mfcc-feats")))
    measured = frontend(pitch=False).measure_clips(corpus.sounds)
    ours = np.concatenate([voiced_frames(channel.energy, **VAD) for channel in measured])
    assert 0.5 < theirs.mean() < 0.98
    assert np.mean(ours == theirs) >= 0.999


def test_pitch(corpus):
    correlations, theirs = np.concatenate(corpus.kaldi("compute-kaldi-pitch-feats", corpus.waves)).T
    ours = np.concatenate([hertz(samples) for samples in corpus.sounds])
    voiced = correlations > 0.5
    assert voiced.mean() > 0.4
    assert np.mean(abs(ours / theirs - 1)[voiced] < 0.01) >= 0.98

    raw = corpus.made_by("compute-kaldi-pitch-feats")
    theirs = np.concatenate(corpus.kaldi("process-kaldi-pitch-feats", "--delta-pitch-noise-stddev=0", raw))
    ours = np.concatenate([pitch(samples) for samples in corpus.sounds])
    for our_values, their_values in zip(ours.T, theirs.T, strict=True):
        assert np.corrcoef(our_values, their_values)[0, 1] > 0.99
        # A correlation is blind to scale and offset.
        assert np.median(abs(our_values - their_values)) < 1e-3


def hertz(samples):
    tracker = PitchTracker()
    tracker.add(samples)
    return 1 / LAGS[tracker.finish()[0]]
