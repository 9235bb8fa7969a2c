import numpy as np
import pytest
import torch

from farvox import audio
from farvox.augment.speed import at_speed
from farvox.features.frontend import Frontend
from farvox.training.crops import Crop, frames_at
from farvox.training.waveforms import _speech_frames
from training.sounds import SECONDS, Voices

CPU = torch.device("cpu")
SPEEDS = {"speeds": [1, 0.9, 1.1]}
ENTRIES = list(range(len(SECONDS)))


@pytest.mark.parametrize("normalise", ["none", "mean"])
def test_a_crop_has_the_features_of_a_copy_of_its_recording_at_that_speed(tmp_path, normalise):
    voices = Voices(tmp_path, normalise=normalise, vad=None)
    source, samples = voices.feed(SPEEDS)._source, audio.read(tmp_path / "4.wav")
    for speed in (0.9, 1.1):
        copy = Frontend(**voices.frontend).analyse([at_speed(samples, speed)]).features
        for first in (0, 200, len(copy) - 101):
            (crop,) = source([Crop(4, first, 0, (0,), speed)], 100).features(CPU)
            errors = crop.numpy() - copy[first : first + 100]
            # The level is the original's, which resampling moves by about 0.1 dB.
            assert abs(np.median(errors)) < 0.05
            assert np.abs(errors - np.median(errors)).mean() < 0.01


@pytest.mark.parametrize("speed", [0.5, 0.9, 1.1, 2])
def test_speech_frames_move_with_the_speed(speed):
    rng = np.random.default_rng(0)
    for voiced in [np.ones(1, bool), *(rng.random((50, 30)) < 0.6).repeat(7, axis=1)]:
        speech, total = _speech_frames(voiced, speed)
        assert len(speech) == frames_at(speed, voiced.sum())
        assert 0 <= speech[0] <= speech[-1] < total
        assert (np.diff(speech) >= 0).all()
        distances = np.abs(speech[:, None] * speed - np.flatnonzero(voiced)).min(1)
        assert distances.max() <= 2


@pytest.fixture(scope="module")
def voices(tmp_path_factory):
    return Voices(tmp_path_factory.mktemp("voices"))


def drawn(feed, steps=200):
    """Each utterance's label and crops."""
    feed._source = lambda crops, _: crops
    for step in range(steps):
        crops, labels, segments, _ = feed.batch(step, ENTRIES, 50)
        yield from ((int(label), crops[row * segments :][:segments]) for row, label in enumerate(labels))


def test_each_speed_of_a_speaker_is_a_class_of_its_own(voices):
    feed = voices.feed(SPEEDS)
    names, utterances = {0.9: "{}@0.9x", 1: "{}", 1.1: "{}@1.1x"}, list(drawn(feed))
    for label, (crop,) in utterances:
        assert feed.speakers[label] == names[crop.speed].format(crop.entry % 2)
    np.testing.assert_allclose(np.bincount([label for label, _ in utterances]), [200] * 6, rtol=0.2)


def test_an_utterances_segments_share_a_speed_and_it_stays_the_same_utterance(voices):
    utterances = list(drawn(voices.feed(SPEEDS, loss="prototypical")))
    assert {(first.speed, second.speed) for _, (first, second) in utterances} == {
        (0.9, 0.9),
        (1, 1),
        (1.1, 1.1),
    }
    assert all(label == crops[0].entry for label, crops in utterances)


@pytest.mark.parametrize("length", [1, 58, 1000])
def test_crops_of_any_length_fit_at_the_extreme_speeds(voices, length):
    feed = voices.feed({"speeds": [0.5, 1, 2]})
    features, _ = feed.batch(0, ENTRIES * 2, length).on(CPU)
    assert features.shape == (12, 1, length, 40)
    assert features.isfinite().all()
