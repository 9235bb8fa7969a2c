"""Fbank, pitch, VAD and sliding normalisation, from WAV files to an archive."""

import contextlib
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import kaldiio
import numpy as np

from benchmarks.speed import measure, speech
from benchmarks.speed.measure import Comparison

TARGET = "results/study/features/kaldi/speech.scp"
# Kaldi's settings: no change of level.
FRONTEND = {
    "bins": 40,
    "pitch": True,
    "level": None,
    "vad": {"threshold": 5.5, "mean_scale": 0.5, "context": 2, "proportion": 0.12},
    "normalise": "mean_variance",
    "window": 300,
    "taper": "povey",
}
# The energy column of the filterbank serves the VAD, which spares Kaldi the MFCC pass of its recipes.
KALDI = """
compute-fbank-feats --dither=0 --num-mel-bins=40 --use-energy scp:speech/wav.scp ark:fbank.ark
compute-vad --vad-energy-threshold=5.5 --vad-energy-mean-scale=0.5 \
    --vad-frames-context=2 --vad-proportion-threshold=0.12 ark:fbank.ark ark:vad.ark
compute-kaldi-pitch-feats scp:speech/wav.scp ark:- |
    process-kaldi-pitch-feats --delta-pitch-noise-stddev=0 ark:- ark:- |
    paste-feats --length-tolerance=2 'ark:select-feats 1-40 ark:fbank.ark ark:- |' ark:- ark:- |
    apply-cmvn-sliding --center --norm-vars --cmn-window=300 ark:- ark:- |
    select-voiced-frames ark:- ark,s,cs:vad.ark ark:kaldi.ark
"""


def write_inputs(folder: Path, seconds: int, hours: float = speech.HOURS) -> None:
    speech.write_corpus(folder / "speech", speech.recordings(seconds, hours))
    study = {"corpora": {"speech": {"sheet": "speech/sheet.csv"}}, "frontends": {"kaldi": FRONTEND}}
    (folder / "study.json").write_text(json.dumps(study))


def run(folder: Path) -> Iterator[Comparison]:
    # numba compiles once for an installation, as Kaldi's compiler did.
    write_inputs(folder / "warm", 1, hours=1 / 3600)
    speech.program("extract_features", folder / "warm")
    measure.rules([TARGET, "--configfile", "study.json"], folder / "warm")
    for seconds in (1, 60):
        yield from _compare(folder / f"{seconds}s", seconds)


def _compare(folder: Path, seconds: int) -> Iterator[Comparison]:
    write_inputs(folder, seconds)
    work, peer = f"Features, {speech.HOURS} h of {seconds} s recordings", "Kaldi's chain"
    kaldi = measure.shell(KALDI, folder)

    library = speech.program("extract_features", folder)
    _require_same_features(folder, "farvox.scp")
    yield Comparison(f"{work}: library", peer, kaldi, library)

    rules = measure.rules([TARGET, "--configfile", "study.json"], folder)
    _require_same_features(folder, TARGET)
    yield Comparison(f"{work}: rules", peer, kaldi, rules)
    shutil.rmtree(folder)


def _require_same_features(folder: Path, scp: str) -> None:
    with contextlib.chdir(folder):
        pairs = zip(kaldiio.load_scp_sequential(scp), kaldiio.load_ark("kaldi.ark"), strict=True)
        mel, pitch = np.mean([_shares_alike(ours, theirs) for (_, ours), (_, theirs) in pairs], axis=0)
    if not (mel > 0.99 and pitch > 0.98):
        raise RuntimeError(f"{scp}: only {mel:.1%} of fbank and {pitch:.1%} of pitch values are Kaldi's")


def _shares_alike(ours: np.ndarray, theirs: np.ndarray) -> tuple[float, float]:
    """Of fbank and of pitch values. One VAD decision that differs counts against the whole recording."""
    if ours.shape != theirs.shape:
        return 0, 0
    differences = abs(ours - theirs)
    return np.mean(differences[:, :40] < 2e-3), np.mean(differences[:, 40:] < 0.1)
