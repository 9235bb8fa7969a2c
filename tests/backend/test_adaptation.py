import numpy as np
import pytest
from scipy.linalg import eigh, inv, sqrtm

from backend.builders import embedded, error_rate, voices
from farvox.backend.adaptation import coral_plus
from farvox.backend.fitting import adapt, fit_backend, interpolate
from farvox.backend.plda import Plda, fit_plda, shrink_plda
from farvox.backend.shrinkage import oracle_share, shrunk
from farvox.backend.statistics import Statistics
from farvox.errors import InputError

SIZE = 6
SCALES = {"within": 0.8, "between": 0.8}


def covariance(seed, rank=20):
    vectors = np.random.default_rng(seed).normal(size=(rank, SIZE))
    return vectors.T @ vectors / rank


def domain(total):
    return Statistics(np.array([100]), np.ones((1, SIZE)), 100 * total)


@pytest.fixture
def train(tmp_path):
    return embedded(tmp_path, "train", voices("train", [5] * 60))


@pytest.mark.parametrize("seed", range(3))
def test_coral_plus_follows_its_formula(seed):
    within, between, total = covariance(seed), covariance(seed + 10), 2 * covariance(seed + 20)
    recolouring = sqrtm(total) @ inv(sqrtm(within + between))

    def expected(own, scale):
        ratios, axes = eigh(recolouring @ own @ recolouring.T, own)
        return own + scale * inv(axes).T @ np.diag(np.maximum(ratios - 1, 0)) @ inv(axes)

    adapted = coral_plus(Plda.from_covariances(np.zeros(SIZE), within, between), domain(total), 0.8, 0.3)
    assert np.allclose(adapted.covariances(), [expected(within, 0.8), expected(between, 0.3)])
    assert np.array_equal(adapted.mean, np.ones(SIZE))


@pytest.mark.parametrize(("spread", "growth"), [(0.5, 1), (1, 1), (3, 3)])
def test_coral_plus_only_ever_adds_variance_even_to_a_singular_covariance(spread, growth):
    within, between = covariance(0), covariance(1, rank=2)
    plda = Plda.from_covariances(np.zeros(SIZE), within, between)
    adapted = coral_plus(plda, domain(spread * (within + between)), 1, 1)
    assert np.allclose(adapted.covariances(), [growth * within, growth * between])


def test_coral_plus_on_ten_vectors_gives_a_usable_model(tmp_path, train):
    few = embedded(tmp_path, "domain", voices("domain", [1] * 10, shift=1))
    backend = adapt(fit_backend(train, "plda", 20, 10), few, SCALES, "coral_plus")
    assert error_rate(tmp_path, backend, voices("eval", [4] * 20, shift=1)) < 0.1


@pytest.mark.parametrize("weight", [0, 0.3, 1])
def test_interpolation_weighs_the_parameters_of_two_models(tmp_path, train, weight):
    backend = fit_backend(train, "plda", 12, 10)
    far = embedded(tmp_path, "far", voices("far", [6] * 20, shift=1, stretch=2))
    own, theirs = backend.plda, fit_plda(far.statistics(True, backend.normalise), 10)
    mixed = interpolate(backend, far, weight, 10).plda
    assert np.allclose(mixed.mean, (1 - weight) * own.mean + weight * theirs.mean)
    expected = (1 - weight) * np.array(own.covariances()) + weight * np.array(theirs.covariances())
    assert np.allclose(mixed.covariances(), expected)


def test_interpolation_takes_a_tiny_set_but_not_one_without_a_repeated_speaker(tmp_path, train):
    backend = fit_backend(train, "plda", 20, 10)
    mixed = interpolate(backend, embedded(tmp_path, "tiny", voices("a", [2] * 3)), 0.5, 10)
    assert error_rate(tmp_path, mixed, voices("eval", [4] * 20)) < 0.1
    with pytest.raises(InputError, match=r"Set 'singles': .* at least two different recordings"):
        interpolate(backend, embedded(tmp_path, "singles", voices("a", [1] * 9)), 0.5, 10)


def test_the_automatic_shrinkage_is_near_the_best_for_the_true_covariance():
    rng, truth, count = np.random.default_rng(0), np.geomspace(4, 0.5, 40), 30
    draws = rng.normal(size=(50, count, len(truth))) * np.sqrt(truth)
    samples = draws.mT @ draws / count
    targets = [np.trace(sample) / len(truth) * np.eye(len(truth)) for sample in samples]
    shares = np.linspace(0, 1, 101)
    errors = [np.sum((samples + share * (targets - samples) - np.diag(truth)) ** 2) for share in shares]
    chosen = [oracle_share(np.linalg.eigvalsh(sample), count) for sample in samples]
    assert np.mean(chosen) == pytest.approx(shares[np.argmin(errors)], abs=0.03)
    assert oracle_share(truth, 10**6) < 1e-3
    assert shrunk(np.full(5, 2.0), "auto", 3) == pytest.approx([2] * 5)


def test_plda_is_shrunk_within_towards_a_sphere_and_between_towards_within():
    within, between = covariance(0), covariance(1, rank=2)
    plda = shrink_plda(Plda.from_covariances(np.zeros(SIZE), within, between), domain(within), 0.25)
    within = 0.75 * within + 0.25 * np.trace(within) / SIZE * np.eye(SIZE)
    between = 0.75 * between + 0.25 * np.trace(inv(within) @ between) / SIZE * within
    assert np.allclose(plda.covariances(), [within, between])


def test_lda_whitens_the_shrunk_covariance(train):
    within = train.statistics(by_speaker=True).within
    within = 0.75 * within + 0.25 * np.trace(within) / len(within) * np.eye(len(within))
    projection = fit_backend(train, "cosine", 8, 1, 0.25).projection[:, :-1]
    assert np.allclose(projection @ within @ projection.T, np.eye(8))


@pytest.mark.parametrize("lda", [None, 20])
def test_shrinkage_helps_a_set_with_barely_more_vectors_than_dimensions(tmp_path, lda):
    rng = np.random.default_rng(0)

    def speakers(name, count):
        positions = rng.normal(size=(count, 1, 40))
        vectors = (positions + rng.normal(size=(count, 3, 40))).astype(np.float32)
        return {f"{name}{s}-{k}": vectors[s, k] for s in range(count) for k in range(3)}

    small, tested = embedded(tmp_path, "small", speakers("a", 25)), speakers("b", 40)
    plain, auto = (error_rate(tmp_path, fit_backend(small, "plda", lda, 10, s), tested) for s in (0, "auto"))
    assert auto < 0.7 * plain
