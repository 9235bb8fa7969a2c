import itertools
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from backend.builders import by_speaker, embedded, score, voices
from farvox.backend import cohort, fitting
from farvox.backend.fitting import add_cohort, fit_backend
from farvox.backend.model import Backend, Cohort
from farvox.backend.scoring import score_pairs
from farvox.data.recordings import without_speakers
from farvox.errors import InputError

TRAIN, TESTED = voices("t", [4] * 40), voices("s", [4] * 5)
MEANS = {
    speaker: np.mean([TRAIN[name] for name in own], axis=0) for speaker, own in by_speaker(TRAIN).items()
}
NAMES = list(TESTED)


@pytest.fixture
def train(tmp_path):
    return embedded(tmp_path, "train", TRAIN)


@pytest.mark.parametrize("scoring", ["cosine", "plda"])
@pytest.mark.parametrize("top", [7, 1000])
def test_scores_are_standardised_by_each_sides_closest_impostors(tmp_path, monkeypatch, train, scoring, top):
    monkeypatch.setattr(cohort, "BLOCK_SIDES", 2)
    plain, tested = fit_backend(train, scoring, 12, 10), embedded(tmp_path, "tested", TESTED | MEANS)
    models = {"two": NAMES[:2], "three": NAMES[4:7]}

    def standardised(raw, pairs):
        closest = np.sort(score(tmp_path, plain, tested, pairs, models))[-top:]
        return (raw - closest.mean()) / closest.std()

    pairs = list(itertools.product([*models, NAMES[3]], [NAMES[3], NAMES[7], NAMES[-1]]))
    expected = [
        standardised(raw, [(enrol, one) for one in MEANS]) + standardised(raw, [(one, test) for one in MEANS])
        for (enrol, test), raw in zip(pairs, score(tmp_path, plain, tested, pairs, models), strict=True)
    ]
    add_cohort(plain, train, top).save(tmp_path / "stored")
    scores = score(tmp_path, Backend.load(tmp_path / "stored"), tested, pairs, models)
    assert scores == pytest.approx(np.array(expected) / 2, abs=1e-3)


@pytest.mark.parametrize("scoring", ["cosine", "plda"])
def test_a_pair_scores_the_same_alone_exchanged_and_among_others(tmp_path, train, scoring):
    backend = add_cohort(fit_backend(train, scoring, 12, 10), train, 10)
    tested = embedded(tmp_path, "tested", TESTED)
    matrix = score(tmp_path, backend, tested, itertools.product(NAMES, NAMES)).reshape(len(NAMES), -1)
    assert matrix == pytest.approx(matrix.T, abs=1e-3)
    assert score(tmp_path, backend, tested, [(NAMES[2], NAMES[9])])[0] == pytest.approx(
        matrix[2, 9], abs=1e-3
    )


def test_a_set_without_labels_gives_its_utterances_and_a_large_one_is_thinned(monkeypatch, train):
    backend, hidden = fit_backend(train, "cosine", None, 1), without_speakers(train.recordings)
    members = add_cohort(backend, replace(train, recordings=hidden), 5).cohort.members
    assert np.array_equal(members, list(TRAIN.values()))
    monkeypatch.setattr(fitting, "LARGEST_COHORT", 10)
    assert add_cohort(backend, train, 5).cohort.members == pytest.approx(np.array([*MEANS.values()])[::4])


def test_one_speaker_is_no_cohort_and_a_side_without_spread_scores_finitely(tmp_path, train):
    backend = Backend(TESTED[NAMES[0]], None, None)
    with pytest.raises(InputError, match="Set 'one': a cohort needs at least two"):
        add_cohort(backend, embedded(tmp_path, "one", voices("a", [5])), 5)
    tested = embedded(tmp_path, "tested", TESTED)
    assert np.isfinite(score(tmp_path, add_cohort(backend, train, 5), tested, [NAMES[:2]])).all()


def test_the_scores_of_all_sides_against_the_cohort_are_never_held_at_once():
    rng, sides = np.random.default_rng(0), np.arange(10_000)
    members, vectors = (rng.standard_normal((count, 8), np.float32) for count in (2000, len(sides)))
    backend = Backend(np.zeros(8), None, None, Cohort(members, 100))
    tracemalloc.start()
    score_pairs(backend, vectors, np.ones_like(sides), sides, sides[::-1])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * len(members) * len(sides) / 10
