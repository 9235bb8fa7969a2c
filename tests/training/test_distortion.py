import numpy as np
import pytest
import torch

from farvox.features import fbank
from farvox.study.schema import defaults
from farvox.training.distortion import LOG_ENERGY_PER_DB, Distorter
from features.signals import speech

BINS, VALUES, LENGTH = 40, 43, 30
EVERY_ROW = slice(None)


def draw(utterances=2000, rows=EVERY_ROW, step=0, **settings):
    objective = defaults("objective", **settings)
    distorter = Distorter(objective["microphone"], objective["masks"], BINS, VALUES)
    return distorter.draw((utterances, 2), LENGTH, rows, step)


def decibels(**microphone):
    """Crops x bins."""
    added = draw(microphone=microphone).applied(torch.zeros(2000, 2, 1, VALUES)).flatten(0, 2).numpy()
    assert not added[:, BINS:].any()
    return added[:, :BINS] / LOG_ENERGY_PER_DB


def test_a_gain_is_what_scaling_the_audio_would_give():
    samples, gain = speech(0.5), 10 ** (6 / 20)
    assert np.median(fbank(gain * samples) - fbank(samples)) == pytest.approx(6 * LOG_ENERGY_PER_DB, abs=1e-4)
    gains = decibels(gain=6)
    assert not np.ptp(gains, axis=1).any()
    np.testing.assert_allclose(np.percentile(gains, [0, 25, 50, 100]), [-6, -3, 0, 6], atol=0.3)


def test_a_tilt_is_a_line_through_the_middle_bin():
    lines = decibels(tilt=10)
    rises = lines[:, -1] - lines[:, 0]
    np.testing.assert_allclose(lines, np.linspace(-rises / 2, rises / 2, BINS).T, atol=1e-5)
    np.testing.assert_allclose(np.percentile(rises, [0, 25, 50, 100]), [-10, -5, 0, 10], atol=0.5)


def test_a_ripple_is_smooth_and_has_the_deviation_asked_for():
    ripples = decibels(ripple=3)
    assert ripples.std() == pytest.approx(3, rel=0.04)
    assert np.corrcoef(ripples[:, 19], ripples[:, 20])[0, 1] > 0.9


def test_masks_replace_a_span_and_a_band_by_the_crops_means():
    features = torch.randn(300, 2, LENGTH, VALUES, generator=torch.Generator().manual_seed(0)) + 9
    masked = draw(300, masks={"probability": 1, "frames": 5, "bins": 3}).applied(features)
    spans, bands = [], []
    for found, given in zip(masked.flatten(0, 1), features.flatten(0, 1), strict=True):
        span, band = (np.flatnonzero((found != given).all(axis)) for axis in (1, 0))
        expected = given.clone()
        expected[span], expected[:, band] = given.mean(0), given.mean(0)[band]
        torch.testing.assert_close(found, expected)
        assert all((np.diff(run) == 1).all() for run in (span, band))
        spans.append(span)
        bands.append(band)
    assert (set(map(len, spans)), set(map(len, bands))) == (set(range(6)), set(range(4)))
    assert (set(np.concatenate(spans)), set(np.concatenate(bands))) == (set(range(LENGTH)), set(range(BINS)))


def test_the_probability_is_the_share_of_crops_masked():
    drawn = draw(masks={"probability": 0.3, "spans": 5, "frames": 999, "bands": 0})
    assert drawn.hidden_frames.any(2).float().mean() == pytest.approx(0.3, abs=0.03)
    assert not drawn.hidden_bins.any()


def test_draws_differ_between_steps_and_segments_but_not_with_the_share_taken():
    settings = {"masks": {}, "microphone": {"ripple": 1}}
    share = slice(1, None, 3)
    draws = draw(**settings), draw(rows=share, **settings), draw(step=1, **settings)
    for whole, part, later in zip(*draws, strict=True):
        assert torch.equal(whole[share], part)
        assert not torch.equal(whole, later)
        assert not torch.equal(*whole.unbind(1))
