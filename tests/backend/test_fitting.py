import itertools
import logging
import tracemalloc

import numpy as np
import pytest
import safetensors.numpy
from scipy.stats import multivariate_normal

from backend.builders import SCALES, embedded, score, speaker_of, voices
from farvox import stored, tabular
from farvox.backend.fitting import EmbeddedSet, adapt, fit_backend
from farvox.backend.lda import fit_lda
from farvox.backend.model import Backend
from farvox.backend.plda import fit_plda
from farvox.backend.statistics import Statistics
from farvox.errors import InputError
from farvox.evaluation import evaluate


def statistics_of(vectors, labels, blocks=1):
    parts = zip(
        np.array_split(labels, blocks), np.array_split(vectors.astype(np.float32), blocks), strict=True
    )
    return Statistics.gather(parts, labels.max() + 1)


def covariances(plda):
    back = np.linalg.inv(plda.transform)
    return back @ back.T, back * plda.psi @ back.T


def all_pairs(folder, backend, vectors):
    pairs = list(itertools.combinations(vectors, 2))
    is_target = [speaker_of(a) == speaker_of(b) for a, b in pairs]
    return score(folder, backend, embedded(folder, "tested", vectors), pairs), is_target


@pytest.mark.parametrize("blocks", [1, 7])
def test_statistics_keep_a_small_scatter_far_from_the_origin(blocks):
    rng = np.random.default_rng(0)
    labels = rng.permutation(np.arange(400) % 20)
    vectors = (1000 * rng.normal(size=(20, 5))[labels] + rng.normal(size=(400, 5))).astype(np.float32)
    means = np.array([vectors[labels == speaker].mean(axis=0, dtype=float) for speaker in range(20)])
    found = statistics_of(vectors, labels, blocks)
    assert found.means == pytest.approx(means, abs=1e-5)
    assert found.within == pytest.approx(np.cov((vectors - means[labels]).T, bias=True), abs=1e-5)
    assert found.within + found.between == pytest.approx(np.cov(vectors.T, bias=True), rel=1e-6)


def test_lda_whitens_speakers_and_keeps_the_direction_that_separates_them():
    rng, labels = np.random.default_rng(0), np.arange(4000) % 200
    vectors = rng.normal(size=(4000, 3)) * [10, 1, 0.1] + rng.normal(size=(200, 3))[labels] * [5, 0, 0.5]
    assert np.abs(fit_lda(statistics_of(vectors, labels), 1)[0]) == pytest.approx([0, 0, 10], abs=0.3)


def test_plda_recovers_a_known_model():
    rng = np.random.default_rng(0)
    within = np.array([[1.0, 0.5, 0], [0.5, 2, -0.3], [0, -0.3, 0.5]])
    between = np.array([[3.0, -1, 0.4], [-1, 1, 0], [0.4, 0, 0.3]])
    labels = np.arange(30_000).repeat(rng.integers(1, 7, 30_000))
    vectors = rng.multivariate_normal([1, -2, 3], between, 30_000)[labels]
    vectors += rng.multivariate_normal(np.zeros(3), within, len(labels))
    plda = fit_plda(statistics_of(vectors, labels), 50)
    assert plda.mean == pytest.approx([1, -2, 3], abs=0.03)
    assert covariances(plda)[0] == pytest.approx(within, abs=0.03)
    assert covariances(plda)[1] == pytest.approx(between, abs=0.06)


@pytest.mark.parametrize("counts", [[2] * 5, [1, 2, 3, 9] * 4])
def test_em_never_lowers_the_likelihood(counts):
    vectors = np.array(list(voices("a", counts, dimension=4).values()))
    labels = np.arange(len(counts)).repeat(counts)

    def log_likelihood(plda):
        within, between = covariances(plda)
        total = 0
        for speaker, n in enumerate(counts):
            joint = np.kron(np.eye(n), within) + np.kron(np.ones((n, n)), between)
            total += multivariate_normal(cov=joint).logpdf((vectors[labels == speaker] - plda.mean).ravel())
        return total

    history = [log_likelihood(fit_plda(statistics_of(vectors, labels), steps)) for steps in range(15)]
    assert np.diff(history).min() > 0
    assert history[-1] > history[0] + 10


@pytest.mark.parametrize(("lda", "rank"), [(200, 4), (None, 5)])
def test_ten_vectors_in_256_dimensions_give_a_usable_model(tmp_path, caplog, lda, rank):
    caplog.set_level(logging.INFO)
    backend = fit_backend(embedded(tmp_path, "train", voices("train", [2] * 5, 256)), "plda", lda, 10)
    assert backend.rank == rank
    assert f"reduced from {lda or 256} to {rank}" in caplog.text
    assert evaluate(*all_pairs(tmp_path, backend, voices("eval", [4] * 30, 256, stretch=0.3))).eer < 0.25


@pytest.mark.parametrize("lda", [None, 25])
def test_a_constant_dimension_changes_no_score(tmp_path, lda):
    found = []
    for extra in ([], [7.0]):
        train, tested = (
            {key: np.r_[vector, extra] for key, vector in voices(name, [5] * speakers).items()}
            for name, speakers in (("train", 60), ("eval", 5))
        )
        backend = fit_backend(embedded(tmp_path, "train", train), "plda", lda, 10)
        assert backend.rank == 24
        found.append(all_pairs(tmp_path, backend, tested)[0])
    assert found[1] == pytest.approx(found[0], abs=2e-3)


def test_lda_rank_is_at_most_one_less_than_the_speakers(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    assert fit_backend(embedded(tmp_path, "train", voices("train", [20] * 6)), "plda", 20, 10).rank == 5
    assert "LDA rank reduced from 20 to 5" in caplog.text


@pytest.mark.parametrize(
    ("counts", "cause"),
    [
        ([1] * 30, "a speaker with at least two different recordings"),
        ([30], "at least two speakers"),
    ],
)
def test_a_set_that_cannot_give_plda_is_refused_by_name(tmp_path, counts, cause):
    with pytest.raises(InputError, match=f"Set 'few': .*{cause}"):
        fit_backend(embedded(tmp_path, "few", voices("a", counts)), "plda", 8, 10)


def test_two_speakers_give_finite_scores(tmp_path):
    # One dimension is left, in which every normalised vector is 1 or -1.
    vectors = voices("a", [40, 40])
    scores, is_target = all_pairs(
        tmp_path, fit_backend(embedded(tmp_path, "two", vectors), "plda", 8, 10), vectors
    )
    assert np.isfinite(scores).all()
    assert evaluate(scores, is_target).eer == 0


@pytest.fixture
def train(tmp_path):
    return embedded(tmp_path, "train", voices("train", [5] * 60))


def test_ten_adaptation_vectors_give_a_usable_model(tmp_path, train):
    domain = embedded(tmp_path, "domain", voices("domain", [1] * 10, shift=1))
    backend = adapt(fit_backend(train, "plda", 20, 10), domain, SCALES)
    assert evaluate(*all_pairs(tmp_path, backend, voices("eval", [4] * 20, shift=1))).eer < 0.1


def test_adaptation_with_zero_scales_on_the_models_own_mean_changes_no_score(tmp_path, train):
    backend, tested = fit_backend(train, "plda", 20, 10), voices("eval", [4] * 5)
    adapted = adapt(backend, train, {"within": 0, "between": 0})
    assert all_pairs(tmp_path, adapted, tested)[0] == pytest.approx(
        all_pairs(tmp_path, backend, tested)[0], abs=1e-4
    )


def test_unusable_recordings_are_left_out_of_fitting_and_reported(tmp_path, train, caplog):
    holed = embedded(tmp_path, "holed", {"quiet-0": "is silent"} | voices("train", [5] * 60))
    assert np.array_equal(
        fit_backend(holed, "plda", 8, 3).plda.psi, fit_backend(train, "plda", 8, 3).plda.psi
    )
    assert "Set 'holed': left out 1 unusable" in caplog.text


def test_a_set_takes_only_its_own_recordings_from_shards(tmp_path, train):
    tabular.write(tmp_path / "part.arrow", train.recordings.take([7, 2]))
    tabular.write(tmp_path / "0.arrow", train.embeddings)
    part = EmbeddedSet.read(tmp_path / "part.arrow", [tmp_path / "0.arrow"])
    assert (part.name, part.embeddings["id"].to_pylist()) == ("part", ["train001-2", "train000-2"])


def test_fitting_never_holds_all_embeddings(tmp_path):
    vectors = np.random.default_rng(0).standard_normal((50_000, 128), np.float32)
    large = embedded(tmp_path, "large", {f"{row % 100}-{row}": vector for row, vector in enumerate(vectors)})
    tracemalloc.start()
    fit_backend(large, "plda", 32, 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < vectors.nbytes / 3


@pytest.mark.parametrize(("scoring", "lda"), [("plda", 8), ("plda", None), ("cosine", 8), ("cosine", None)])
def test_a_stored_back_end_scores_the_same(tmp_path, train, scoring, lda):
    backend, tested = fit_backend(train, scoring, lda, 10), voices("eval", [3] * 4)
    before = all_pairs(tmp_path, backend, tested)[0]
    backend.save(tmp_path / "stored")
    assert np.array_equal(all_pairs(tmp_path, Backend.load(tmp_path / "stored"), tested)[0], before)


def test_other_files_are_not_taken_for_a_back_end(tmp_path, monkeypatch):
    arrays = {"mean": np.zeros(2)}
    (tmp_path / "text").write_text("hello")
    safetensors.numpy.save_file(arrays, tmp_path / "bare")
    with monkeypatch.context() as future:
        future.setattr(stored, "FORMAT_VERSION", 99)
        stored.save(tmp_path / "newer", "back end", arrays, {})
    for name, cause in {
        "text": "not a readable",
        "bare": "not a farvox back end",
        "newer": "format version 99",
    }.items():
        with pytest.raises(InputError, match=f"{name}: {cause}"):
            Backend.load(tmp_path / name)
