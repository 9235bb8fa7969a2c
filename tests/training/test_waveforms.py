import numpy as np
import pytest
import torch

from farvox import audio
from farvox.errors import InputError
from farvox.features.frontend import Frontend
from farvox.study.schema import defaults
from farvox.training import channels
from farvox.training.crops import Crop
from farvox.training.loading import Steps
from farvox.training.run import MODEL, train_system
from farvox.training.schedule import Schedule
from farvox.training.team import Team
from training.sounds import SECONDS, Voices

CPU = torch.device("cpu")
NOISE = {"noises": [{"set": "noises", "snr": [5, 5]}]}
MIXED = {"rooms": "rooms", "noises": [{"set": "noises", "talkers": [1, 3]}]}
MIXED |= {"reverb_probability": 0.6, "noise_probability": 0.6}
MIXED_SPEEDS = MIXED | {"speeds": [0.9, 1, 1.1]}
NOTHING = NOISE | {"noise_probability": 0}
ENTRIES = list(range(len(SECONDS)))


@pytest.fixture(scope="module")
def voices(tmp_path_factory):
    return Voices(tmp_path_factory.mktemp("voices"), normalise="none")


def crops(feed, length=120, step=0, rows=slice(None)):
    return feed.batch(step, ENTRIES, length, rows).on(CPU)[0]


@pytest.mark.parametrize(
    "frontend",
    [
        {},
        {"normalise": "none"},
        {"normalise": "mean", "window": 51},
        {"normalise": "mean", "window": None, "level": None, "vad": None, "taper": "hamming"},
    ],
    ids=str,
)
def test_crops_without_augmentation_are_the_stored_ones(tmp_path, frontend):
    voices = Voices(tmp_path, **frontend)
    for step, length in enumerate([1, 30, 120, 120, 400]):
        stored, computed = (crops(voices.feed(augment), length, step) for augment in (None, NOTHING))
        np.testing.assert_allclose(computed, stored, atol=2e-3)


@pytest.mark.parametrize("normalise", ["none", "mean_variance"])
def test_a_noisy_crop_has_the_level_and_snr_of_a_noisy_copy_of_its_recording(tmp_path, normalise):
    voices, rng = Voices(tmp_path, normalise=normalise, vad=None), np.random.default_rng(0)
    feed = voices.feed(NOISE)
    clean = audio.read(tmp_path / "5.wav")
    copy = Frontend(**voices.frontend).analyse([feed._source.augmenter(clean, rng)]).features
    # The loud start, and the end that lies below the noise.
    for first in (0, 700):
        (crop,) = feed._source([Crop(5, first, 0, (0,))], 150).features(CPU)
        assert crop.mean() == pytest.approx(copy[first : first + 150].mean(), abs=0.06)


def test_a_batch_is_augmented_as_each_of_its_crops_would_be_alone(voices):
    feed = voices.feed(MIXED_SPEEDS)
    for step in range(4):
        alone = torch.cat([crops(feed, step=step, rows=slice(row, row + 1)) for row in ENTRIES])
        np.testing.assert_allclose(crops(feed, step=step), alone, atol=0.02)
        assert (alone - crops(voices.feed(None), step=step)).abs().max() > 1


def test_an_utterances_segments_are_augmented_independently(voices):
    # Longer than any utterance, so that both segments are the same speech.
    clean, noisy = (crops(voices.feed(augment, loss="ge2e"), 1000) for augment in (NOTHING, NOISE))
    torch.testing.assert_close(*clean.amax(2).unbind(1))
    assert not torch.allclose(*noisy.amin(2).unbind(1), atol=0.1)


@pytest.mark.parametrize("augment", [None, NOISE], ids=["stored", "noisy"])
def test_crops_and_noises_differ_between_epochs_but_not_between_worker_counts(voices, augment):
    # With noise, a crop is a whole utterance, so that only the noise can differ.
    training = {"batch": 2, "crop": [1000, 1000] if augment else [40, 40]}
    feed, schedule = voices.feed(augment, **training), Schedule(**voices.system(None, **training)["training"])
    steps = round(2 * feed.steps_per_epoch)

    def two_epochs(workers):
        loaded = Steps([feed], schedule, 0, Team(CPU)).load(range(steps), workers)
        return torch.cat([features[:, 0] for ((features, _),) in loaded])

    seen = two_epochs(workers=0)
    assert torch.equal(seen, two_epochs(workers=2))
    first, second = ({float(crop.max(0).values.sum()) for crop in epoch} for epoch in seen.split(steps))
    assert first != second
    assert first.isdisjoint(second) or not augment


def test_a_small_compressed_set_is_decoded_once_and_gives_the_stored_crops(tmp_path):
    voices = Voices(tmp_path, "ogg", "OPUS")
    feed = voices.feed(NOTHING)
    crops(feed)
    for path in tmp_path.glob("*.ogg"):
        path.unlink()
    np.testing.assert_allclose(crops(feed, step=1), crops(voices.feed(None), step=1), atol=2e-3)


def test_of_a_large_compressed_set_only_excerpts_are_decoded(tmp_path, monkeypatch):
    monkeypatch.setattr(channels, "MOST_DECODED_HOURS", 0)
    voices = Voices(tmp_path, "ogg", "OPUS")
    feed = voices.feed(NOTHING)
    # Opus gives slightly other samples after a seek.
    assert (crops(feed) - crops(voices.feed(None))).abs().mean() < 0.03
    (tmp_path / "3.ogg").unlink()
    with pytest.raises(InputError, match=r"3\.ogg: no such file"):
        crops(feed)


def test_the_workers_do_not_change_weights_trained_with_augmentation(tmp_path, voices):
    torch.set_num_threads(1)
    system = voices.system(MIXED_SPEEDS, steps=4, batch=4, crop=[40, 90])
    system["objectives"][0] |= {"masks": defaults("objective", masks={})["masks"]}
    arguments = system, voices.sets, voices.features, None
    alone, helped = (
        train_system(*arguments, tmp_path / str(workers), seed=0, code="", workers=workers)
        for workers in (0, 2)
    )
    assert (alone / MODEL).read_bytes() == (helped / MODEL).read_bytes()
