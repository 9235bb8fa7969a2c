from dataclasses import replace

import numpy as np
import pytest

from farvox.evaluation import bootstrap as bootstrap_module
from farvox.evaluation import evaluate
from farvox.evaluation.bootstrap import Bootstrap
from farvox.evaluation.metrics import fewest_errors


def generated(seed, speakers, trials):
    rng = np.random.default_rng(seed)
    enrol, others = rng.integers(speakers, size=(2, trials))
    test = np.where(rng.random(trials) < 0.2, enrol, others)
    return enrol, test, rng.normal(size=trials) + 2.5 * (enrol == test)


def by_copying(bootstrap, scores, resample):
    copies = bootstrap.copies[:, resample].astype(int)
    times = copies[bootstrap.first] * copies[bootstrap.second]
    return evaluate(scores.repeat(times), bootstrap.is_target.repeat(times), 0.05)


@pytest.mark.parametrize(
    ("trials", "decimals", "tolerance"), [(300, 9, 1e-9), (900, 0, 1e-9), (20_000, 9, 0.005)]
)
def test_a_resample_is_the_list_with_its_speakers_trials_copied(trials, decimals, tolerance):
    enrol, test, scores = generated(0, 12, trials)
    bootstrap, scores = Bootstrap.of(enrol, test, enrol == test, 0), scores.round(decimals)
    found = bootstrap.metrics(scores, 0.05)

    for resample in range(0, 1000, 25):
        expected = by_copying(bootstrap, scores, resample)
        assert found["eer"][resample] == pytest.approx(expected.eer, rel=tolerance)
        assert found["min_dcf"][resample] == pytest.approx(expected.min_dcf, rel=3 * tolerance)


def test_a_target_counts_its_speaker_once_and_a_non_target_counts_both():
    bootstrap = Bootstrap.of(np.array([0, 1, 0]), np.array([0, 1, 1]), np.array([True, True, False]), 0)
    weights = bootstrap.copies[bootstrap.first] * bootstrap.copies[bootstrap.second]

    assert set(map(tuple, weights.T)) == {(2, 0, 0), (0, 2, 0), (1, 1, 1)}
    # A speaker drawn twice leaves no non-target.
    assert len(bootstrap.metrics(np.arange(3.0), 0.5)["eer"]) == weights[2].sum()


def test_drawing_each_speaker_once_gives_a_long_lists_own_figures():
    enrol, test, scores = generated(1, 30, 30_000)
    once = replace(Bootstrap.of(enrol, test, enrol == test, 0), copies=np.ones((31, 1), np.float32))
    found, expected = once.metrics(scores, 0.01), evaluate(scores, enrol == test)

    assert [*found["eer"], *found["min_dcf"]] == pytest.approx([expected.eer, expected.min_dcf], abs=1e-9)


def test_random_groups_of_speakers_vary_as_much_as_the_speakers(monkeypatch):
    enrol, test, scores = generated(2, 1200, 6000)
    whole = Bootstrap.of(enrol, test, enrol == test, 0)
    monkeypatch.setattr(bootstrap_module, "MOST_SPEAKERS", 300)
    grouped = Bootstrap.of(enrol, test, enrol == test, 0)

    assert (len(grouped.copies), grouped.speakers) == (301, whole.speakers)
    spreads = [bootstrap.metrics(scores, 0.01)["eer"].std() for bootstrap in (whole, grouped)]
    assert spreads[1] == pytest.approx(spreads[0], rel=0.15)


def test_errors_are_counted_at_each_metrics_threshold():
    scores = np.repeat([0, 1, 0, 1], [10, 90, 900, 100])
    assert fewest_errors(scores, np.arange(1100) < 100, 0.5) == {"eer": 10, "min_dcf": 10}
    assert fewest_errors(scores, np.arange(1100) < 100, 0.01) == {"eer": 10, "min_dcf": 0}
