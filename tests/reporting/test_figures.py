from pathlib import Path
from statistics import NormalDist

import numpy as np
import pytest
from matplotlib.image import imread
from scipy.spatial.distance import cdist

from farvox import tabular
from farvox.evaluation import evaluate
from farvox.reporting.figures.canvas import write_figure
from farvox.reporting.figures.det import Curve, det_figure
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


def test_det_without_labels_says_so(small):
    [text] = det_figure(settings(small, "det", trials="eval")).texts
    assert "No score file has labelled trials" in text.get_text()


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
