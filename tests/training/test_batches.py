from pathlib import Path

import numpy as np
import pytest
import torch
from torch.utils.data import DataLoader

from farvox.augment.augmenter import Augmenter
from farvox.data.recordings import from_rows
from farvox.data.rendered import write_audio
from farvox.features.extraction import extract
from farvox.features.frontend import Frontend
from farvox.simulate.noises import generate_noises
from farvox.simulate.voices import generate_voices
from farvox.study.schema import defaults
from farvox.training.batches import Feed, Steps
from farvox.training.crops import StoredCrops, WaveformCrops, place
from farvox.training.examples import Examples
from farvox.training.schedule import Schedule
from networks import speakers_set

FRONTEND = Frontend(**defaults("frontend", pitch=False, normalise="none", level=None))


def schedule(**settings):
    return Schedule(**defaults("system", training=settings)["training"])


@pytest.fixture(scope="module")
def voices(tmp_path_factory):
    """Examples, and a source of their crops for any augmentation."""
    folder = Path(tmp_path_factory.mktemp("voices"))
    recordings = write_audio(folder / "voices.wav", generate_voices("voices", 0, speakers=2, utterances=2))
    noises = write_audio(folder / "noises.wav", generate_noises("noises", 0, count=3))
    features = extract(recordings, FRONTEND, folder / "features.ark", folder / "vad.ark")
    examples = Examples.of("voices", recordings, features, held_out=0, seed=0, by_speaker=True)

    def source(**settings):
        augmenter = Augmenter(
            {"noises": noises}, **defaults("augment", noises=[{"set": "noises"}], **settings)
        )
        return WaveformCrops(examples.entries, recordings, FRONTEND, augmenter)

    return examples, source


@pytest.mark.parametrize("noisy", [False, True])
def test_crops_and_noises_differ_between_epochs_but_not_between_worker_counts(voices, noisy):
    examples, source = voices
    # With noise, a crop is a whole utterance, so that only the noise can differ.
    plan = schedule(batch=2, crop=[400, 400] if noisy else [40, 40])
    feed = Feed(examples, source() if noisy else StoredCrops(examples.entries), plan, seed=0)
    steps = round(2 * feed.steps_per_epoch)

    def two_epochs(workers):
        loader = DataLoader(Steps([feed], plan, 0), None, sampler=range(steps), num_workers=workers)
        return torch.cat([features[:, 0] for ((features, _),) in loader])

    crops = two_epochs(workers=0)
    assert torch.equal(crops, two_epochs(workers=2))
    first, second = ({float(crop.max(0).values.sum()) for crop in epoch} for epoch in crops.split(steps))
    assert first != second
    assert first.isdisjoint(second) or not noisy


def test_waveform_crops_without_noise_are_the_stored_ones(voices):
    examples, source = voices
    for entry in range(len(examples.entries)):
        stored, computed = (
            crops(entry, entry, 60, np.random.default_rng(entry))
            for crops in (StoredCrops(examples.entries), source(noise_probability=0))
        )
        np.testing.assert_allclose(computed, stored, atol=1e-3)


def test_a_short_utterance_is_repeated_to_length(tmp_path):
    entries = Examples.of("set", *speakers_set(tmp_path), held_out=0, seed=0, by_speaker=True).entries
    crop, frames = StoredCrops(entries)(0, 0, 400, np.random.default_rng(0)), entries.frames[0]
    np.testing.assert_array_equal(crop[frames:], crop[:-frames])
    np.testing.assert_array_equal(np.sort(crop[:frames], 0), np.sort(entries.matrix(0), 0))


def test_segments_stay_inside_and_overlap_only_where_the_utterance_is_too_short():
    rng = np.random.default_rng(0)
    for available, length, segments in rng.integers([1, 1, 1], [400, 120, 5], (2000, 3)):
        firsts = sorted(place(available, length, segments, rng))
        assert len(firsts) == segments
        assert 0 <= firsts[0] <= firsts[-1] <= max(available - length, 0)
        covered = {frame for first in firsts for frame in range(first, min(first + length, available))}
        assert len(covered) == min(available, segments * length)


def test_an_utterances_segments_are_augmented_independently(voices):
    examples, source = voices
    # Longer than any utterance, so that both segments are the same speech.
    clean, noisy = (
        Feed(examples, source(noise_probability=share), schedule(batch=2), 0, segments=2).batch(0, 2000)[0]
        for share in (0, 1)
    )
    assert torch.equal(*clean.amax(2).unbind(1))
    assert not torch.allclose(*noisy.amin(2).unbind(1), atol=0.1)


def test_held_out_utterances_and_their_copies_are_never_trained_on(tmp_path):
    recordings, features = speakers_set(tmp_path)
    rows = recordings.to_pylist()
    copies = from_rows(row | {"_origin": rows[number // 2 * 2]["id"]} for number, row in enumerate(rows))
    examples = Examples.of("set", copies, features, held_out=0.25, seed=0, by_speaker=True)
    assert examples.is_held_out.sum() == len(rows) // 4
    np.testing.assert_array_equal(examples.is_held_out[::2], examples.is_held_out[1::2])

    feed = Feed(examples, lambda entry, *_: np.array([entry]), schedule(batch=2), seed=0)
    seen = {int(entry) for step in range(len(rows)) for entry in feed.batch(step, 1)[0]}
    assert seen == set(np.flatnonzero(~examples.is_held_out))


def test_the_rate_falls_exponentially_from_first_to_last():
    rates = [schedule().rate(step, total=3) for step in range(3)]
    assert rates == pytest.approx([1e-3, 10**-3.5, 1e-4])
