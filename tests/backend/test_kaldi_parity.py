"""Scores beside those of Kaldi's own programs, from models fitted here and from Kaldi's files."""

import csv
import itertools
from dataclasses import replace

import kaldiio
import numpy as np
import pytest

from backend.builders import SCALES, Recipe, by_speaker, embedded, score, voices
from farvox.backend.fitting import adapt, fit_backend, recentre
from farvox.backend.kaldi_files import import_backend
from farvox.errors import InputError

TRAIN = voices("train", [1, 2, 3, 5, 8, 13] * 15)
DOMAIN = voices("domain", [4] * 30, shift=1.5, stretch=2)
TESTED = voices("eval", [6] * 8, shift=1.5, stretch=2)


@pytest.fixture
def recipe(kaldi, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Recipe(kaldi, tmp_path)


def difference(recipe, backend, vectors):
    """The largest, over every pair of recordings and over models of one to five recordings."""
    tested = embedded(recipe.folder, "tested", vectors)
    models = {name: own[: 1 + number % 5] for number, (name, own) in enumerate(by_speaker(vectors).items())}
    differences = []
    for enrolled in (None, models):
        pairs = list(itertools.product(enrolled or vectors, vectors))
        ours = score(recipe.folder, backend, tested, pairs, enrolled)
        differences.append(np.abs(ours - recipe.score(vectors, pairs, enrolled)).max())
    return np.max(differences)


def test_plda_then_its_adaptation_then_a_new_mean_give_kaldis_scores(recipe, tmp_path):
    recipe.fit(TRAIN, rank=12)
    backend = fit_backend(embedded(tmp_path, "train", TRAIN), "plda", 12, 10)
    assert difference(recipe, backend, TESTED) < 1e-3

    recipe.adapt(DOMAIN)
    assert difference(recipe, backend, TESTED) > 1
    domain = embedded(tmp_path, "domain", DOMAIN)
    backend = adapt(backend, domain, SCALES)
    assert difference(recipe, backend, TESTED) < 1e-3

    recipe.recentre(DOMAIN)
    assert difference(recipe, recentre(backend, domain), TESTED) < 1e-3


def test_plda_without_lda_gives_kaldis_scores(recipe, tmp_path):
    recipe.fit(TRAIN, rank=None)
    assert (
        difference(recipe, fit_backend(embedded(tmp_path, "train", TRAIN), "plda", None, 10), TESTED) < 1e-3
    )
    assert difference(recipe, import_backend(tmp_path / "mean.vec", None, tmp_path / "plda"), TESTED) < 1e-3


def test_lda_with_cosine_gives_kaldis_dot_products(recipe, tmp_path):
    recipe.fit(TRAIN, rank=12)
    backend = fit_backend(embedded(tmp_path, "train", TRAIN), "cosine", 12, 10)
    pairs = list(itertools.combinations(TESTED, 2))
    cosines = score(tmp_path, backend, embedded(tmp_path, "tested", TESTED), pairs)
    # Kaldi's vectors have length sqrt(12).
    assert 12 * cosines == pytest.approx(recipe.score(TESTED, pairs, scoring="cosine"), abs=1e-3)


def test_plda_and_its_adaptation_give_kaldis_scores_on_real_speech(recipe, tmp_path, pocket):
    from farvox import audio, features

    with (pocket / "recordings.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["corpus"] == "speech_commands"]

    def fbank_statistics(split, field, count):
        chosen = sorted(
            (r for r in rows if (r["split"], r["field"]) == (split, field)), key=lambda r: r["speaker"]
        )
        vectors = {}
        for number, row in enumerate(chosen[:count]):
            frames = np.asarray(features.fbank(audio.read(pocket / row["path"])))
            vectors[f"{row['speaker']}-{number}"] = np.r_[frames.mean(axis=0), frames.std(axis=0)]
        return vectors

    train, domain = fbank_statistics("train", "near", 600), fbank_statistics("train", "far", 150)
    tested = fbank_statistics("dev", "near", 100)
    recipe.fit(train, rank=30)
    backend = fit_backend(embedded(tmp_path, "train", train), "plda", 30, 10)
    assert difference(recipe, backend, tested) < 1e-3
    recipe.adapt(domain)
    assert difference(recipe, adapt(backend, embedded(tmp_path, "domain", domain), SCALES), tested) < 1e-3


@pytest.mark.parametrize("binary", ["true", "false"])
def test_kaldis_files_become_a_back_end(recipe, tmp_path, binary):
    recipe.fit(TRAIN, rank=12, binary=binary)
    assert (tmp_path / "plda").read_bytes().startswith(b"\0B") == (binary == "true")
    backend = import_backend(tmp_path / "mean.vec", tmp_path / "lda.mat", tmp_path / "plda")
    assert difference(recipe, backend, TESTED) < 1e-3


def test_an_lda_matrix_may_have_an_offset_column_or_none(recipe, tmp_path):
    recipe.fit(TRAIN, rank=12)
    linear = kaldiio.load_mat("lda.mat")[:, :-1]
    for matrix in (linear, np.c_[linear, np.ones(12, np.float32)]):
        kaldiio.save_mat("lda.mat", matrix)
        backend = import_backend(tmp_path / "mean.vec", tmp_path / "lda.mat", tmp_path / "plda")
        assert difference(recipe, backend, TESTED) < 1e-3
    assert difference(recipe, replace(backend, projection=np.c_[linear, np.zeros(12)]), TESTED) > 0.1


def test_wrong_kaldi_files_are_refused_by_name(recipe, tmp_path):
    recipe.fit(TRAIN, rank=12)
    (tmp_path / "half").write_bytes((tmp_path / "plda").read_bytes()[:700])
    (tmp_path / "short.vec").write_text("[ 1 2 3 ]\n")
    (tmp_path / "nan.vec").write_text("[ 1 nan 3 ]\n")
    (tmp_path / "ragged").write_text("<Plda> [ 1 2 3 ]\n[\n 1 0\n 0 1 ]\n[ 1 1 1 ]\n</Plda>\n")
    for names, message in {
        ("lda.mat", None, None): "lda.mat: not a vector",
        ("nan.vec", None, None): "nan.vec: has values that are not finite",
        ("mean.vec", "mean.vec", None): "mean.vec: not a matrix",
        ("short.vec", "lda.mat", None): "lda.mat: has 25 columns, but .*short.vec has 3 values",
        ("mean.vec", None, "plda"): "plda: has 12 dimensions, but .*mean.vec gives 24",
        ("mean.vec", "lda.mat", "lda.mat"): "lda.mat: not a Kaldi PLDA model",
        ("mean.vec", "lda.mat", "half"): "half: damaged or cut short",
        ("short.vec", None, "ragged"): "ragged: not a Kaldi PLDA model",
    }.items():
        with pytest.raises(InputError, match=message):
            import_backend(*(name and tmp_path / name for name in names))
