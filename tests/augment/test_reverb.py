import numpy as np
import pytest
import scipy.signal

from farvox import audio
from farvox.audio import FULL_SCALE
from farvox.augment.scenes import Scene, Scenes, power
from features.signals import on_16_bits, saved, speech


def reverberate(samples, response):
    return Scenes.of([Scene(len(samples), response, [], [])], len(samples)).applied(samples[None])[0]


def room(length, delay, rng):
    response = rng.normal(0, 0.05, length) * np.geomspace(1, 1e-3, length)
    response[delay] = 0.9
    return on_16_bits(response)


def without_0_and_8_khz(response):
    """Kaldi's transform packs these two into one complex number, and its convolution mixes them up."""
    pairs = response.reshape(-1, 2)
    # Rounded as running sums, which then end at exactly zero.
    sums = on_16_bits(np.cumsum(pairs - pairs.mean(axis=0), axis=0, dtype=float))
    return np.diff(sums, axis=0, prepend=np.float32(0)).ravel()


def by_kaldi(samples, response, folder, kaldi):
    """Its output, and ours brought to its level by the known difference in how the power is set."""
    dry = saved(folder / "dry.wav", samples, subtype="PCM_16")
    room_file = saved(folder / "room.wav", response, subtype="PCM_16")
    kaldi("wav-reverberate", "--shift-output", f"--impulse-response={room_file}", dry, folder / "wet.wav")
    # Kaldi gives the input's power to the whole convolution, tail included, and cuts it afterwards.
    whole = scipy.signal.fftconvolve(samples.astype(float), response.astype(float))
    gain = np.sqrt(power(whole[response.argmax() :][: len(samples)]) / power(whole))
    return audio.read(folder / "wet.wav"), gain * reverberate(samples, response)


def assert_within_rounding(ours, theirs):
    """Kaldi rounds towards zero: by up to one step, and 0.58 in RMS. Its long transforms add half a step."""
    steps = abs(ours - theirs) * FULL_SCALE
    assert steps.max() < 2
    assert np.sqrt(np.mean(steps**2)) < 0.62


@pytest.mark.parametrize(("seconds", "length"), [(0.3, 8000), (1, 1000), (3, 8000), (8, 16000), (20, 4000)])
def test_kaldi_gives_the_same_samples(tmp_path, kaldi, seconds, length):
    response = without_0_and_8_khz(room(length, 120, np.random.default_rng(length)))
    theirs, ours = by_kaldi(speech(seconds), response, tmp_path, kaldi)
    assert_within_rounding(ours, theirs)


def test_kaldi_gives_the_same_samples_for_real_speech_in_measured_rooms(tmp_path, kaldi, pocket):
    rooms = sorted(pocket.glob("rooms/*/*.flac"))[::9]
    recordings = sorted(pocket.glob("LibriSpeech/train-clean-100/1*/*/*.opus"))
    for room_file, recording in zip(rooms, recordings, strict=False):
        response = audio.read(room_file, channel=0)
        response = np.pad(0.5 * response / response[abs(response).argmax()], (0, len(response) % 2))
        samples = on_16_bits(audio.read(recording) / 4)
        theirs, ours = by_kaldi(samples, without_0_and_8_khz(response), tmp_path, kaldi)
        assert_within_rounding(ours, theirs)


def test_with_any_room_kaldi_differs_by_a_faint_tone(tmp_path, kaldi):
    theirs, ours = by_kaldi(speech(8), room(8000, 120, np.random.default_rng(0)), tmp_path, kaldi)
    assert 10 * np.log10(power(ours - theirs) / power(ours)) < -45
    # The mean of two neighbours has nothing at 8 kHz.
    assert abs(np.convolve(ours - theirs, [0.5, 0.5])).mean() * FULL_SCALE < 0.5


@pytest.mark.parametrize("seed", range(30))
def test_the_output_is_the_aligned_convolution_at_the_inputs_power(seed):
    rng = np.random.default_rng(seed)
    length, room_length = (int(10 ** rng.uniform(0, most)) for most in (5.5, 4.5))
    samples, delay = rng.normal(0, 0.1, length), rng.integers(room_length)
    response = room(room_length, delay, rng)
    expected = scipy.signal.fftconvolve(samples, response.astype(float))[delay:][:length]
    expected *= np.sqrt(np.mean(samples**2) / np.mean(expected**2))
    np.testing.assert_allclose(reverberate(samples.astype(np.float32), response), expected, atol=1e-6)


@pytest.mark.parametrize("height", [1, -1, 1e-20])
def test_one_late_impulse_returns_the_input(height):
    response = np.zeros(4000, np.float32)
    response[800] = height
    np.testing.assert_allclose(reverberate(speech(1), response), speech(1), atol=1e-6)
