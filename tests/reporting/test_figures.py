from pathlib import Path
from statistics import NormalDist

import numpy as np
import pytest
from matplotlib.image import imread
from scipy.spatial.distance import cdist
from scipy.special import expit

from farvox import tabular
from farvox.evaluation import evaluate
from farvox.reporting.figures.bayes_error import bayes_error_figure
from farvox.reporting.figures.canvas import write_figure
from farvox.reporting.figures.det import Curve, det_figure
from farvox.reporting.figures.distributions import Histograms, distributions_figure
from farvox.reporting.figures.fusion import fusion_figure
from farvox.reporting.figures.training import training_figure
from farvox.reporting.figures.tsne import sample, tsne_figure
from farvox.study import report_figures


def settings(small, kind, **given):
    return getattr(report_figures, kind)(small.report(figures={"one": {kind: given}}), "one").settings


def legend(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def test_the_det_curve_of_two_unit_gaussians_is_a_straight_line():
    is_target = np.arange(400_000) % 2 == 0
    scores = np.random.default_rng(0).normal(size=len(is_target)) + 2 * is_target
    false_alarms, misses = Curve.of(scores, is_target).line()

    middle = abs(false_alarms + 1) < 1.5
    np.testing.assert_allclose(misses[middle], -2 - false_alarms[middle], atol=0.04)
    assert 500 < len(misses) < 5000


def test_det_has_a_panel_for_each_labelled_list_and_a_dot_at_min_dcf(small):
    figure = det_figure(settings(small, "det", scores=["b.plda", "both"]))

    [panel] = figure.axes
    false_alarms, misses = (NormalDist().cdf(value) for value in panel.lines[1].get_xydata()[0])
    assert misses + 99 * false_alarms == pytest.approx(
        evaluate(small.scores["b.plda"], small.is_target).min_dcf, abs=1e-6
    )
    assert panel.get_title() == "Dev †"
    assert legend(figure)[:2] == ["B, PLDA", "Both"]


@pytest.mark.parametrize(
    ("kind", "draw"),
    [("det", det_figure), ("bayes_error", bayes_error_figure), ("distributions", distributions_figure)],
)
def test_a_figure_of_scores_without_labels_says_so(small, kind, draw):
    [text] = draw(settings(small, kind, trials="eval", scores="both")).texts
    assert "No score file has labelled trials" in text.get_text()


def test_the_bayes_error_is_act_dcf_and_min_dcf_at_each_prior(small):
    [panel] = bayes_error_figure(settings(small, "bayes_error", scores="both")).axes

    actual, minimum = (line.get_xydata()[::20] for line in panel.lines[:2])
    expected = [evaluate(small.scores["both"], small.is_target, prior) for prior in expit(actual[:, 0])]
    assert actual[:, 1] == pytest.approx([metrics.act_dcf for metrics in expected])
    assert minimum[:, 1] == pytest.approx([metrics.min_dcf for metrics in expected])


def test_each_class_has_its_own_density_whatever_its_size():
    is_target = np.arange(200_000) % 10 == 0
    scores = np.random.default_rng(0).normal(size=len(is_target)) + 3 * is_target
    found = Histograms.of(scores, is_target, 0.5)

    middles = (found.edges[1:] + found.edges[:-1]) / 2
    for density, mean in zip(found.densities, (3, 0), strict=True):
        assert density == pytest.approx([NormalDist(mean).pdf(score) for score in middles], abs=0.05)
    assert found.threshold == pytest.approx(1.5, abs=0.1)


def test_only_a_fusions_distribution_has_the_threshold_of_act_dcf(small):
    system, fusion = distributions_figure(settings(small, "distributions", scores=["b.plda", "both"])).axes

    assert (system.get_title(), len(system.lines)) == ("Dev\nB, PLDA", 1)
    assert fusion.get_title() == "Dev\nBoth †"
    assert fusion.lines[-1].get_xdata()[0] == pytest.approx(np.log(99))


def test_training_curves_draw_validation_only_where_there_is_any(small):
    loss, accuracy = training_figure(settings(small, "training")).axes

    assert [list(line.get_ydata()) for line in loss.lines] == [[4, 2], [5, 3], [4, 2]]
    assert accuracy.lines[1].get_xydata().tolist() == [[0.5, 5], [1, 40]]


def test_the_fusion_diagram_puts_each_weight_beside_its_stream(small):
    [panel] = fusion_figure(settings(small, "fusion", name="both")).axes

    height = {text.get_text(): text.get_position()[1] for text in panel.texts}
    weights = {name: height[name.replace("-", "\N{MINUS SIGN}")] for name in ("0.25", "-1.5", "3", "-7")}
    assert weights["0.25"] == height["PLDA"]
    assert (weights["0.25"] + weights["3"]) / 2 == pytest.approx(height["A"])
    assert (weights["-1.5"], weights["-7"]) == (height["B"], height["Offset"])


def test_tsne_is_seeded_and_keeps_speakers_together(small):
    def points():
        figure = tsne_figure(settings(small, "tsne", systems="a", set="talks", speakers=4), "here")
        return np.array([dots.get_offsets() for dots in figure.axes[0].collections])

    first = points()
    assert first.shape == (4, 5, 2)
    nearest = cdist(first.reshape(-1, 2), first.mean(axis=1)).argmin(axis=1)
    assert nearest.tolist() == np.arange(4).repeat(5).tolist()
    np.testing.assert_array_equal(first, points())


def test_the_sample_is_bounded_even_and_embedded_by_every_system(small):
    index = tabular.read(Path(small.files.embedded("a", ["talks"])["shards"][0]))
    without_first_speaker = index.slice(8)
    for seed in range(10):
        limits, rng = {"speakers": 3, "utterances": 7}, np.random.default_rng(seed)
        drawn = sample(small.recordings, [index, without_first_speaker], limits, rng).to_pydict()

        speakers = list(dict(zip(drawn["group"], drawn["speaker"], strict=True)).values())
        assert sorted(map(speakers.count, set(speakers))) == [2, 2, 3]
        assert "s0" not in speakers


@pytest.mark.filterwarnings("ignore:Glyph")
def test_labels_are_drawn_as_plain_text_and_files_repeat_exactly(small):
    drawn = settings(small, "training")
    labels = [r"$\notmath$ a_b & 5%", "_远场 <b>"]
    for system, label in zip(drawn["systems"], labels, strict=True):
        system["label"] = label
    for name in "ab":
        write_figure(lambda: training_figure(drawn), {"png": f"{name}.png", "pdf": f"{name}.pdf"})

    assert legend(training_figure(drawn))[:2] == labels
    assert imread("a.png").shape[1] > 1000
    assert Path("a.pdf").read_bytes() == Path("b.pdf").read_bytes()
