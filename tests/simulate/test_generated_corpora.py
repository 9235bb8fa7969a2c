import numpy as np
import pytest
from pyroomacoustics.experimental import measure_rt60

from farvox.audio import RATE
from farvox.simulate.acoustics import Room, responses
from farvox.simulate.noises import generate_noises
from farvox.simulate.rooms import generate_rooms
from farvox.simulate.voices import generate_voices
from simulate.measures import decibels, equal_error_rate, statistics


@pytest.fixture(scope="module")
def voices():
    return list(generate_voices("v", 1, 40, 12))


@pytest.mark.parametrize(
    "generate",
    [generate_rooms, generate_noises, lambda name, seed, count: generate_voices(name, seed, count, 2)],
)
def test_samples_depend_on_name_and_seed_but_not_on_the_count(generate):
    few, more, reseeded, renamed = (
        [samples for _, samples in generate(*arguments)]
        for arguments in [("a", 1, 3), ("a", 1, 4), ("a", 2, 3), ("b", 1, 3)]
    )
    assert all(map(np.array_equal, few, more))
    assert not any(map(np.array_equal, few * 2, reseeded + renamed))
    assert all(samples.dtype == np.float32 and 0.05 < np.abs(samples).max() <= 1 for samples in more)


def test_half_of_a_speakers_utterances_are_the_phrase(voices):
    assert voices[17][0] == {
        "id": "v-2-6",
        "speaker": "v-2",
        "gender": "male",
        "utterance": "6",
        "content": "phrase",
    }
    phrases, free = (
        np.array([len(samples) / RATE for row, samples in voices if row["content"] == content])
        for content in ("phrase", "free")
    )
    assert len(phrases) == len(free) == 240
    assert phrases.mean() == pytest.approx(1.2, abs=0.05)
    assert free.min() >= 1.49
    assert free.max() <= 3.01


@pytest.fixture(scope="module")
def whitening():
    """Evens out how the statistics vary within a speaker, as learnt on other speakers."""
    found = np.reshape(
        [statistics(samples) for _, samples in generate_voices("other", 1, 50, 12)], (100, 6, -1)
    )
    within = (found - found.mean(axis=1, keepdims=True)).reshape(600, -1)
    variances, axes = np.linalg.eigh(np.cov(within.T))
    return axes / np.sqrt(variances + variances.mean())


@pytest.mark.parametrize(("content", "most"), [("phrase", 0.1), ("free", 0.25)])
def test_voices_are_separable_without_mean_and_variance_but_not_perfectly(voices, whitening, content, most):
    chosen = [(row["speaker"], statistics(x) @ whitening) for row, x in voices if row["content"] == content]
    assert 0.005 < equal_error_rate(chosen[::2], chosen[1::2]) < most


@pytest.mark.parametrize("rt60", [0.3, 0.6])
def test_a_room_rings_as_long_and_as_loudly_as_theory_says(rt60):
    room, source = Room(np.array([8.0, 5.5, 3.0]), rt60), np.array([2.1, 2.4, 1.3])
    (response,) = responses(room, source, np.array([[5.3, 3.4, 1.0]]), np.random.default_rng(0))
    assert measure_rt60(response, RATE, decay_db=30) == pytest.approx(rt60, rel=0.1)
    # Image sources and the tail, 25 ms either side of where they meet.
    drop = decibels(response[400:800]) - decibels(response[960:1360])
    assert drop == pytest.approx(60 * 0.035 / rt60, abs=2.5)


def test_medium_rooms_ring_longer_than_small_ones():
    times = {"small": [], "medium": []}
    for row, response in generate_rooms("r", 1, 20):
        times[row["room"]].append(measure_rt60(response, RATE, decay_db=30))
    assert np.mean(times["small"]) == pytest.approx(0.33, abs=0.06)
    assert np.mean(times["medium"]) == pytest.approx(0.5, abs=0.06)


def test_a_fan_is_steadier_than_an_office_or_a_tv():
    swings = {
        row["kind"]: np.std([decibels(frame) for frame in samples.reshape(-1, 800)])
        for row, samples in generate_noises("n", 1, 3)
    }
    assert swings["fan"] < 1 < min(swings["office"], swings["tv"])
