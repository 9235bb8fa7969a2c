import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import entr, logit

from farvox.errors import InputError
from farvox.evaluation import evaluate, robust_fusion
from farvox.evaluation.fusion import fit_fusion
from farvox.evaluation.robust_fusion import PULL, RIDGE, fit_robust_fusion, floor_for


def streams(speakers, seed=0, trials=100, hard=0.0):
    """Three streams with errors in common. The targets of a share of the speakers score as strangers do."""
    rng = np.random.default_rng(seed)
    owners, is_target = np.arange(speakers).repeat(trials), rng.random(speakers * trials) < 0.3
    separation = rng.normal(4, 0.5, speakers) * (np.arange(speakers) >= hard * speakers)
    common = rng.normal(size=len(owners)) + separation[owners] * is_target
    return common + 0.4 * rng.normal(size=(3, len(owners))), is_target, owners


def fitted(scores, is_target, owners, streams=3):
    return fit_robust_fusion(scores, is_target, owners, 0.01, floor_for(owners[is_target], 1), streams)


def test_the_floor_counts_speakers_by_their_share_of_the_targets():
    assert np.exp(floor_for(np.arange(19).repeat(5), 1)) == pytest.approx(1 / 20)
    assert np.exp(floor_for(np.array([0, 0, 0, 7]), 2)) == pytest.approx(2 / (1.6 + 2))


def test_the_optimum_is_that_of_the_objective_written_out():
    scores, is_target, owners = streams(8, hard=0.2)
    fusion, spreads = (
        fitted(scores, is_target, owners, streams=2),
        np.diff(np.quantile(scores, [0.1, 0.9], 1).T),
    )
    standardised = (scores - np.median(scores, axis=1, keepdims=True)) / spreads * 2.56

    def ratios(values):
        return np.log(np.exp(values[:3] @ standardised + values[3]) + np.exp(fusion.floor))

    def objective(values):
        total = (PULL * ((values[0] - values[1]) ** 2 / 2 + values[2] ** 2) + RIDGE * values @ values) / 8
        for p in (0.5, 0.01):
            odds = ratios(values) + logit(p)
            misses = np.mean([np.logaddexp(0, -odds[is_target & (owners == one)]).mean() for one in range(8)])
            total += (p * misses + (1 - p) * np.logaddexp(0, odds[~is_target]).mean()) / entr(
                [p, 1 - p]
            ).sum()
        return total

    assert fusion(scores) == pytest.approx(ratios(minimize(objective, np.ones(4), tol=1e-8).x), abs=0.01)


def test_few_easy_speakers_calibrate_a_list_with_hard_ones_where_the_plain_fusion_does_not():
    few, (scores, is_target, _) = streams(15), streams(100, seed=1, hard=0.1)
    plain, robust = (evaluate(one(scores), is_target) for one in (fit_fusion(*few[:2], 0.01), fitted(*few)))
    assert plain.cllr - plain.min_cllr > 0.15
    assert robust.cllr - robust.min_cllr < 0.05
    assert robust.eer < plain.eer + 0.005


def test_many_speakers_give_the_true_likelihood_ratio_from_a_thinned_list(monkeypatch):
    monkeypatch.setattr(robust_fusion, "MOST_TRIALS", 20_000)
    rng, is_target = np.random.default_rng(0), np.arange(60_000) % 2 == 0
    scores = rng.normal(size=(2, len(is_target))) + np.outer([2, 1], is_target)
    fusion = fitted(scores, is_target, np.arange(len(is_target)) // 40, streams=2)
    assert [*fusion.weights, fusion.offset] == pytest.approx([2, 1, -2.5], abs=0.1)


def test_a_streams_scale_and_offset_do_not_matter():
    scores, *labels = streams(10)
    rescaled = scores * [[1e-4], [1], [1e4]] + [[0.5], [1000], [0]]
    assert fitted(rescaled, *labels)(rescaled) == pytest.approx(fitted(scores, *labels)(scores), abs=0.01)


@pytest.mark.parametrize("case", ["separable", "identical", "constant", "outlier"])
def test_awkward_streams_give_a_useful_fusion(case):
    scores, is_target, owners = streams(20)
    scores[2] = {
        "separable": scores[2] + 20 * is_target,
        "identical": scores[1],
        "constant": 0.1,
        "outlier": np.where(np.arange(len(owners)) == is_target.argmin(), 1e6, scores[2]),
    }[case]
    tame = scores[2] < 1e6
    assert evaluate(fitted(scores, is_target, owners)(scores)[tame], is_target[tame]).cllr < 0.2


def test_a_nan_is_refused():
    with pytest.raises(InputError, match="not a finite number"):
        fitted(np.array([[1, np.nan]]), np.array([True, False]), np.arange(2), streams=1)
