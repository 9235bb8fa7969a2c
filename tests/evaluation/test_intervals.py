"""Run as a script, this measures the coverage that docs/reports.md gives."""

import numpy as np
import pytest
from scipy.special import ndtr

from farvox.evaluation import evaluate
from farvox.evaluation.bootstrap import Bootstrap
from farvox.evaluation.intervals import Estimate

SEPARATION = 3
THRESHOLDS = np.linspace(0, 8, 8001)
TRUTH = {
    "eer": ndtr(-SEPARATION / 2),
    "min_dcf": (ndtr(THRESHOLDS - SEPARATION) + 99 * ndtr(-THRESHOLDS)).min(),
}


def unit_noise(rng, enrol, test, speakers):
    """A quarter of its variance is the speakers': as targets, as impostors and as pairs."""
    as_target, as_impostor = rng.normal(size=(2, speakers))
    pair = rng.normal(size=(speakers, speakers))[np.minimum(enrol, test), np.maximum(enrol, test)]
    apart = (as_impostor[enrol] + as_impostor[test]) / 2 + pair / np.sqrt(2)
    return np.where(enrol == test, as_target[enrol], apart) / 2 + np.sqrt(0.75) * rng.normal(size=len(enrol))


def holds_the_truth(rng, speakers, targets, nontargets):
    """For each metric of one new list: its interval, and that of the difference from an equal system."""
    is_target = np.arange(targets + nontargets) < targets
    enrol = rng.integers(speakers, size=len(is_target))
    test = np.where(is_target, enrol, (enrol + rng.integers(1, speakers, len(enrol))) % speakers)
    bootstrap = Bootstrap.of(enrol, test, is_target, rng.integers(2**32))
    shared, own = (unit_noise(rng, enrol, test, speakers) for _ in range(2))
    systems = [noise + SEPARATION * is_target for noise in (shared, 0.9 * shared + np.sqrt(0.19) * own)]
    measured = [(evaluate(scores, is_target), bootstrap.metrics(scores, 0.01)) for scores in systems]
    found = []
    for metric, truth in TRUTH.items():
        one, other = (Estimate(getattr(own, metric), again[metric], speakers) for own, again in measured)
        (low, high), (behind, ahead) = one.interval(), one.difference(other)
        found.append([low <= truth <= high, behind <= 0 <= ahead])
    return found


def coverage(lists, *size):
    rng = np.random.default_rng(size)
    return np.mean([holds_the_truth(rng, *size) for _ in range(lists)], axis=0).T


def test_about_95_intervals_in_100_hold_the_truth():
    figures, differences = coverage(120, 20, 600, 3000)

    assert figures == pytest.approx([0.935, 0.935], abs=0.055)
    assert min(differences) >= 0.93


def estimate(value, noise, speakers=1000):
    return Estimate(value, value + noise, speakers)


def test_an_interval_reaches_further_with_few_speakers():
    noise = np.tile([-0.01, 0.01], 50)

    assert estimate(0.5, noise).interval() == pytest.approx((0.5 - 0.0196, 0.5 + 0.0196), abs=1e-4)
    assert estimate(0.5, noise, 5).interval()[1] == pytest.approx(0.5 + 0.02776 * (5 / 4) ** 0.5, abs=1e-4)
    assert estimate(0, np.zeros(100)).interval() is None


def test_what_two_systems_share_cancels_in_their_difference():
    shared, own = np.tile([-0.05, 0.05], 50), np.repeat([-0.001, 0.001], 50)
    found = estimate(0.2, shared).difference(estimate(0.21, shared + own))
    assert found == pytest.approx((-0.01196, -0.00804), abs=1e-5)


def test_a_ratio_holds_one_just_when_the_difference_holds_zero():
    rng = np.random.default_rng(0)
    for _ in range(200):
        one, other = (estimate(rng.uniform(0.1, 0.2), rng.normal(0, 0.01, 50)) for _ in range(2))
        (low, high), (behind, ahead) = one.ratio(other), one.difference(other)

        assert low < one.value / other.value < high
        assert (low < 1 < high) == (behind < 0 < ahead)
    assert one.ratio(estimate(0.01, rng.normal(0, 0.01, 50))) is None


if __name__ == "__main__":
    for size in [(10, 300, 3000), (40, 3000, 20_000), (200, 2000, 20_000)]:
        print(size, *coverage(500, *size))
