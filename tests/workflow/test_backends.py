"""A study with every setting of back ends and fusions, on outside embeddings."""

import itertools
import json

import kaldiio
import numpy as np
import pytest
import soundfile

from backend.builders import embedded, score, speaker_of, voices, write_lines
from farvox.backend.fitting import adapt, add_cohort, fit_backend, interpolate, recentre
from farvox.evaluation import evaluate
from workflows import snakemake

STUDY = """
corpora:
  train: {kaldi: train}
  far: {kaldi: far}
  dev: {sheet: dev.tsv}
  noises: {folder: noises}
sets:
  unlabelled: {from: far, labels: hidden}
  noisy: {from: dev, augment: {noises: [{set: noises}]}}
trials:
  list: {task: far, file: key, from: dev}
systems:
  outside: {embeddings: vectors.ark}
backends:
  all:
    fit: train
    lda: 12
    shrinkage: auto
    centre: {far: unlabelled, default: null}
    adapt: unlabelled
    adaptation: coral_plus
    interpolate: far
    in_domain_weight: 0.25
    cohort: train
    cohort_top: 20
    enrol_copies: {far: [noisy]}
  cosine: {scoring: cosine, fit: unlabelled, cohort: {far: null}}
fusions:
  both:
    streams: [outside.all, outside.cosine]
    fit: list
    method: robust
    hard_speakers: 2
    quality: [magnitude, cohort]
"""
TRAIN, FAR, DEV = (
    voices("train", [5] * 60),
    voices("far", [5] * 20, stretch=2),
    voices("dev", [4] * 15, stretch=2),
)
COPIES = dict(zip(DEV, voices("dev", [4] * 15, stretch=3).values(), strict=True))
PAIRS = list(itertools.combinations(DEV, 2))
IS_TARGET = [speaker_of(enrol) == speaker_of(test) for enrol, test in PAIRS]


def write_study(folder):
    for name, vectors in {"train": TRAIN, "far": FAR}.items():
        (folder / name).mkdir()
        write_lines(folder / name / "utt2spk", ([key, speaker_of(key)] for key in vectors))
    (folder / "noises").mkdir()
    for name in ["noises/hiss", *DEV]:
        soundfile.write(folder / f"{name}.wav", np.random.default_rng(0).uniform(-0.1, 0.1, 8000), 16000)
    rows = [f"{key}\t{key}.wav\t{speaker_of(key)}\n" for key in DEV]
    (folder / "dev.tsv").write_text("".join(["id\tpath\tspeaker\n", *rows]))
    copies = {f"{key}-noisy": vector for key, vector in COPIES.items()}
    kaldiio.save_ark(str(folder / "vectors.ark"), TRAIN | FAR | DEV | copies)
    write_lines(folder / "key", ([*pair, label] for pair, label in zip(PAIRS, IS_TARGET, strict=True)))
    (folder / "study.yaml").write_text(STUDY)


def expected_scores(folder):
    train, far = embedded(folder, "train", TRAIN), embedded(folder, "far", FAR)
    backend = recentre(fit_backend(train, "plda", 12, 10, "auto"), far)
    backend = adapt(backend, far, {"within": 0.8, "between": 0.8}, "coral_plus")
    backend = add_cohort(interpolate(backend, far, 0.25, 10, "auto"), train, 20)
    enrolments = {f"{key}+": (DEV[key] + COPIES[key]) / 2 for key in DEV}
    pairs = [(f"{enrol}+", test) for enrol, test in PAIRS]
    return score(folder, backend, embedded(folder, "dev", DEV | enrolments), pairs)


def test_every_setting_reaches_the_scores(tmp_path):
    write_study(tmp_path)
    snakemake(tmp_path, "results/study/scores/list/both.txt", "--configfile", "study.yaml")
    results = tmp_path / "results/study"
    stream, fused = (
        np.loadtxt(results / f"scores/list/{name}.txt", usecols=2) for name in ("outside.all", "both")
    )
    assert stream == pytest.approx(expected_scores(tmp_path), abs=1e-3)

    fusion = json.loads((results / "fusions/both.default.json").read_text())
    assert len(fusion["weights"]) == 2
    assert list(fusion["quality"]) == ["lower cohort", "higher cohort", "lower magnitude", "higher magnitude"]
    assert fusion["floor"] == pytest.approx(np.log(2 / (15 + 2)))
    assert fused.min() == pytest.approx(fusion["floor"], abs=0.05)
    assert evaluate(fused, IS_TARGET).eer < evaluate(stream, IS_TARGET).eer + 0.05
    assert json.loads((results / "fusions/both/list.json").read_text()) == {"cross_validated": True}
