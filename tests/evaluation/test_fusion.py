import numpy as np
import pytest
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from farvox.errors import InputError
from farvox.evaluation.fusion import fit_fusion


def streams(trials, separations=(2, 1, 3), seed=0):
    rng = np.random.default_rng(seed)
    is_target = rng.random(trials) < 0.1
    return rng.normal(size=(len(separations), trials)) + np.outer(separations, is_target), is_target


def objective(scores, is_target, p):
    odds = scores + logit(p)
    return p * np.logaddexp(0, -odds[is_target]).mean() + (1 - p) * np.logaddexp(0, odds[~is_target]).mean()


@pytest.mark.parametrize(("trials", "p"), [(500, 0.5), (5000, 0.01), (150_000, 0.05)])
def test_the_optimum_is_that_of_scikit_learn(trials, p):
    scores, is_target = streams(trials)
    weights = np.where(is_target, p / is_target.mean(), (1 - p) / (~is_target).mean())
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(scores.T, is_target, weights)
    fusion = fit_fusion(scores, is_target, p)
    assert fusion.weights == pytest.approx(peer.coef_[0], rel=1e-4)
    assert fusion.offset == pytest.approx(peer.intercept_[0] - logit(p), rel=1e-4)


def test_gaussian_streams_give_their_true_likelihood_ratio():
    fusion = fit_fusion(*streams(200_000, separations=(2, 1)), 0.2)
    assert [*fusion.weights, fusion.offset] == pytest.approx([2, 1, -(4 + 1) / 2], abs=0.04)


def test_a_streams_scale_and_offset_do_not_matter():
    scores, is_target = streams(3000)
    rescaled = scores * [[1e-4], [-1], [1e4]] + [[0.5], [1000], [0]]
    fused = [fit_fusion(version, is_target, 0.01)(version) for version in (scores, rescaled)]
    assert fused[1] == pytest.approx(fused[0], abs=1e-3)


@pytest.mark.parametrize("trials", [40, 120_000])
@pytest.mark.parametrize("case", ["separable", "identical", "constant", "outlier"])
def test_awkward_streams_give_finite_weights_no_worse_than_the_best_calibrated_stream(case, trials):
    (good, weak, _), is_target = streams(trials)
    other = {
        "separable": weak + 20 * is_target,
        "identical": good,
        "constant": np.full(trials, 0.1),
        "outlier": np.r_[weak[:-1], 1e6],
    }[case]
    scores = np.array([good, other], np.float32)

    def loss(chosen):
        fusion = fit_fusion(chosen, is_target, 0.01)
        assert np.isfinite([*fusion.weights, fusion.offset]).all()
        return objective(fusion(chosen), is_target, 0.01)

    assert loss(scores) <= min(loss(scores[:1]), loss(scores[1:])) + 1e-8


@pytest.mark.parametrize("trials", [3000, 120_000])
def test_one_wild_score_on_the_right_side_does_not_move_the_weights(trials):
    scores, is_target = streams(trials)
    plain = fit_fusion(scores, is_target, 0.01)
    scores[1, is_target.argmin()] = -1e6
    assert fit_fusion(scores, is_target, 0.01).weights == pytest.approx(plain.weights, rel=0.01)


def test_a_nan_and_a_single_class_are_refused():
    with pytest.raises(InputError, match="not a finite number"):
        fit_fusion(np.array([[1, np.nan]]), np.array([True, False]), 0.01)
    with pytest.raises(InputError, match="no non-target trials"):
        fit_fusion(np.array([[1.0, 2]]), np.array([True, True]), 0.01)
