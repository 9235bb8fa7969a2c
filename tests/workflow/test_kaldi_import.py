"""A study of embeddings and a back end that Kaldi made."""

import itertools
import json

import kaldiio
import numpy as np
import pytest
import yaml

from backend.builders import Recipe, by_speaker, speaker_of, voices, write_lines
from workflows import snakemake


def write_folder(folder, vectors):
    folder.mkdir()
    write_lines(folder / "utt2spk", ([key, speaker_of(key)] for key in vectors))


def test_outside_embeddings_give_kaldis_scores_with_its_back_end_and_with_ours(kaldi, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    train, tested = voices("train", [5] * 60), voices("eval", [6] * 10, stretch=2)
    models = {f"model-{speaker}": own[:3] for speaker, own in by_speaker(tested).items()}
    pairs = list(itertools.product(models, (key for own in by_speaker(tested).values() for key in own[3:])))
    write_lines(tmp_path / "key", ([m, t, int(m.endswith(speaker_of(t)))] for m, t in pairs))
    write_lines(tmp_path / "models", ([name, *own] for name, own in models.items()))
    write_folder(tmp_path / "train", train)
    write_folder(tmp_path / "eval", tested)
    kaldiio.save_ark("xvector.ark", train | tested, scp="xvector.scp")
    recipe = Recipe(kaldi, tmp_path)
    recipe.fit(train, rank=12)
    expected = recipe.score(tested, pairs, models)

    study = {
        "corpora": {"train": {"kaldi": "train"}, "eval": {"kaldi": "eval"}},
        "trials": {"list": {"file": "key", "models": "models", "from": "eval"}},
        "systems": {"xvector": {"embeddings": "xvector.scp"}},
        "backends": {
            "theirs": {"kaldi": {"mean": "mean.vec", "lda": "lda.mat", "plda": "plda"}},
            "ours": {"fit": "train", "lda": 12},
        },
        "fusions": {"both": {"streams": ["xvector.theirs", "xvector.ours"], "fit": "list"}},
    }
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
    snakemake(tmp_path, "results/study/scores/list/both.txt", "--configfile", "study.yaml")

    results = tmp_path / "results/study"
    for name in ("theirs", "ours"):
        lines = [
            line.split() for line in (results / f"scores/list/xvector.{name}.txt").read_text().splitlines()
        ]
        assert [(enrol, test) for enrol, test, _ in lines] == pairs
        assert [float(score) for *_, score in lines] == pytest.approx(expected, abs=1e-3)
    # Fused on the list that it was fitted to.
    assert json.loads((results / "fusions/both/list.json").read_text()) == {"cross_validated": True}
    assert np.corrcoef(np.loadtxt(results / "scores/list/both.txt", usecols=2), expected)[0, 1] > 0.9
