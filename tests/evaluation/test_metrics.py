from dataclasses import astuple

import numpy as np
import pytest
from llreval.bayes_error_rate import fast_Bayes_error_rate
from llreval.pav_rocch import PAV, ROCCH
from llreval.quick_eval import scoreslabels_2_eer_cllr_mincllr
from scipy.special import logit

from farvox.errors import InputError
from farvox.evaluation import evaluate


def generated(seed):
    """Lists of many sizes, balances and separations; every other one full of ties."""
    rng = np.random.default_rng(seed)
    is_target = np.r_[True, False, rng.random(int(10 ** rng.uniform(0.5, 4))) < rng.uniform(0.02, 0.7)]
    scores = 2 * rng.normal(size=len(is_target)) + rng.uniform(-1, 8) * is_target
    return (scores.round() + 0.5 if seed % 2 else scores), is_target


@pytest.mark.parametrize("seed", range(30))
def test_metrics_are_those_of_llreval(seed):
    scores, is_target = generated(seed)
    p_target, labels = [0.01, 0.5, 0.9][seed % 3], is_target.astype(int)
    prior, default_cost = np.array([logit(p_target)]), min(p_target, 1 - p_target)
    eer, cllr, min_cllr = scoreslabels_2_eer_cllr_mincllr(scores, labels)
    min_dcf = ROCCH(PAV(scores, labels)).Bayes_error_rate(prior).item() / default_cost
    act_dcf = fast_Bayes_error_rate(scores, labels, prior).item() / default_cost

    found = evaluate(scores, is_target, p_target)
    # llreval finds the EER by a numerical search.
    assert found.eer == pytest.approx(eer, abs=1e-5)
    assert astuple(found)[1:] == pytest.approx((min_dcf, act_dcf, cllr, min_cllr), abs=1e-9)


@pytest.mark.parametrize("seed", range(10))
def test_only_calibration_depends_on_more_than_the_scores_ranks(seed):
    scores, is_target = generated(seed)
    order = np.random.default_rng(seed).permutation(len(scores))
    before, after = evaluate(scores, is_target), evaluate(scores[order] ** 3 - 4, is_target[order])
    assert (after.eer, after.min_dcf, after.min_cllr) == (before.eer, before.min_dcf, before.min_cllr)
    assert after.min_dcf <= after.act_dcf
    assert after.min_cllr <= after.cllr


def test_four_trials_by_hand():
    found = evaluate([-2, -1, 1, 2], [0, 1, 0, 1], p_target=0.5)
    assert (found.eer, found.min_dcf, found.act_dcf, found.min_cllr) == (0.25, 0.5, 1, 0.5)


@pytest.mark.parametrize("labels", ["11110000", "00001111", "10101010", "01101001"])
def test_equal_scores_are_chance_in_any_order(labels):
    found = evaluate(np.zeros(8), [int(label) for label in labels])
    assert astuple(found) == pytest.approx((0.5, 1, 1, 1, 1))


def test_perfect_and_reversed_systems():
    assert astuple(evaluate([np.inf, 1e30, -np.inf, -800], [1, 1, 0, 0])) == (0, 0, 0, 0, 0)
    reversed_system = evaluate([-1, -2, 1, 2], [1, 1, 0, 0])
    assert (reversed_system.eer, reversed_system.min_dcf, reversed_system.min_cllr) == (0.5, 1, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, np.nan, 2], [1, 0, 0]), "score number 2 is NaN"),
        (([1, 2], [1, 1]), "no non-target trials"),
        (([1, 2], [0, 0]), "no target trials"),
        (([], []), "no target trials"),
        (([1, 2], [1, -1]), "labels must be"),
        (([1, 2], ["target", "nontarget"]), "labels must be"),
        (([1, 2, 3], [1, 0]), "3 scores for 2 labels"),
        (([1, 2], [1, 0], 1), "p_target is 1"),
    ],
)
def test_what_cannot_be_evaluated_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        evaluate(*arguments)
