import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from backend.builders import embedded, score, voices
from farvox import tabular
from farvox.backend import products
from farvox.backend.fitting import fit_backend
from farvox.backend.model import Backend
from farvox.errors import InputError

VECTORS = voices("s", [5] * 30)
FIRST, SECOND, THIRD, FOURTH, *_, LAST = VECTORS


@pytest.fixture(scope="module")
def plda(tmp_path_factory):
    return fit_backend(
        embedded(tmp_path_factory.mktemp("fit"), "train", voices("t", [5] * 60)), "plda", 16, 10
    )


@pytest.fixture
def tested(tmp_path):
    return embedded(tmp_path, "tested", VECTORS)


def likelihood_ratio(backend, enrolments, test):
    """Written out for one trial."""
    psi, n = backend.plda.psi, len(enrolments)

    def prepared(vector, count):
        projected = backend.projection @ np.r_[vector - backend.mean, 1]
        u = backend.plda.transform @ (projected / np.sqrt(np.mean(projected**2)) - backend.plda.mean)
        return u / np.sqrt(np.mean(u**2 / (psi + 1 / count)))

    enrol, test = prepared(np.mean(enrolments, axis=0), n), prepared(test, 1)
    same = norm(n * psi / (n * psi + 1) * enrol, np.sqrt(1 + psi / (n * psi + 1)))
    return np.sum(same.logpdf(test) - norm(0, np.sqrt(1 + psi)).logpdf(test))


def test_cosine_by_hand(tmp_path):
    tested = embedded(tmp_path, "tested", {"a": [4, 5], "b": [5, 4], "c": [-2, -3], "centre": [1, 1]})
    scores = score(
        tmp_path, Backend(np.ones(2), None, None), tested, [("a", name) for name in ("a", "b", "c", "centre")]
    )
    assert scores == pytest.approx([1, 24 / 25, -1, 0], abs=1e-6)


def test_enrolment_files_are_averaged_and_plda_uses_their_count(tmp_path, plda, tested):
    models = {"one": [FIRST], "three": [FIRST, SECOND, THIRD], "two": [LAST, SECOND]}
    pairs = list(itertools.product(models, [FOURTH, LAST]))
    expected = [likelihood_ratio(plda, [VECTORS[name] for name in models[m]], VECTORS[t]) for m, t in pairs]
    assert score(tmp_path, plda, tested, pairs, models) == pytest.approx(expected, abs=1e-4)


def test_channels_are_averaged_and_count_as_one_enrolment(tmp_path, plda):
    a, b, c, test = (VECTORS[name] for name in (FIRST, SECOND, THIRD, FOURTH))
    vectors = {"left": a, "right": b, "dead": "is silent", "phone": c, "test": test}
    tested = embedded(tmp_path, "tested", vectors, groups=dict.fromkeys(["left", "right", "dead"], "array"))
    pairs = [("array", "test"), ("both", "test"), ("test", "array"), ("left", "test")]
    expected = [
        likelihood_ratio(plda, [(a + b) / 2], test),
        likelihood_ratio(plda, [(a + b) / 2, c], test),
        likelihood_ratio(plda, [test], (a + b) / 2),
        likelihood_ratio(plda, [a], test),
    ]
    assert score(tmp_path, plda, tested, pairs, {"both": ["array", "phone"]}) == pytest.approx(
        expected, abs=1e-4
    )


@pytest.mark.parametrize("shards", [1, 3])
def test_a_pair_scores_the_same_alone_twice_and_in_a_shuffled_list(tmp_path, plda, tested, shards):
    pair, names = (FIRST, LAST), list(VECTORS)
    alone = score(tmp_path, plda, tested, [pair])[0]
    parts = [
        embedded(tmp_path, str(k), {name: VECTORS[name] for name in names[k::shards]}) for k in range(shards)
    ]
    sharded = replace(tested, embeddings=tabular.concatenate(part.embeddings for part in parts))
    assert score(tmp_path, plda, sharded, [pair, pair]) == pytest.approx([alone, alone], abs=1e-4)

    pairs = list(itertools.product(names, names))
    order = np.random.default_rng(0).permutation(len(pairs))
    shuffled = score(tmp_path, plda, sharded, [pairs[number] for number in order])
    assert shuffled == pytest.approx(score(tmp_path, plda, tested, pairs)[order], abs=1e-4)
    assert shuffled[order == pairs.index(pair)][0] == pytest.approx(alone, abs=1e-4)


@pytest.mark.parametrize(
    ("speed_up", "block"), [(0, 1 << 22), (10**6, 1 << 22), (10**6, 1)], ids=["sparse", "dense", "in bands"]
)
def test_dense_and_sparse_scoring_agree(monkeypatch, speed_up, block):
    monkeypatch.setattr(products, "DENSE_SPEED_UP", speed_up)
    monkeypatch.setattr(products, "DENSE_BLOCK_SCORES", block)
    rng = np.random.default_rng(0)
    vectors, weights = rng.standard_normal((500, 8), np.float32), rng.random(8)
    enrol, test = rng.integers(300, size=1000), rng.integers(200, 500, size=1000)
    expected = (weights * vectors[enrol] * vectors[test]).sum(axis=1)
    assert products.dot_products(vectors, weights, enrol, test) == pytest.approx(expected, abs=1e-5)


def test_recordings_without_an_embedding_are_all_named_and_no_trial_is_skipped(tmp_path, plda):
    problems = {"quiet": "is silent", "broken": "cannot be decoded"}
    tested = embedded(tmp_path, "tested", VECTORS | problems)
    without_first = replace(tested, embeddings=tested.embeddings.slice(1))
    with pytest.raises(InputError, match="3 of the recordings cannot be scored") as refusal:
        score(tmp_path, plda, without_first, [(LAST, name) for name in (SECOND, FIRST, *problems)])
    for name, cause in (problems | {FIRST: "has no embedding"}).items():
        assert f"{name}: {cause}" in str(refusal.value)
    with pytest.raises(InputError, match="quiet: is silent"):
        score(tmp_path, plda, tested, [("model", LAST)], {"model": [FIRST, "quiet"]})
    assert np.isfinite(score(tmp_path, plda, tested, [(FIRST, LAST)])).all()


def test_embeddings_of_another_size_are_refused(tmp_path, plda):
    tested = embedded(tmp_path, "tested", {"a": [1, 2], "b": [3, 4]})
    with pytest.raises(InputError, match="takes 24 dimensions, not 2"):
        score(tmp_path, plda, tested, [("a", "b")])
