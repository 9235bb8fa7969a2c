import numpy as np
import pytest
import torch

import farvox
from farvox.audio import RATE
from farvox.features.filterbank import fbank_of_clips, log_mel
from farvox.features.frontend import NoSpeechError
from features.signals import frontend, saved, speech, tone


def test_the_public_functions_take_a_file_to_frames(tmp_path):
    samples = farvox.audio.read(saved(tmp_path / "tone.wav", tone(200)))
    mel, pitch = farvox.features.fbank(samples), farvox.features.pitch(samples)
    assert (mel.shape, pitch.shape, mel.dtype, pitch.dtype) == ((98, 40), (98, 3), np.float32, np.float32)
    assert farvox.features.fbank(samples.astype(float), bins=80).shape == (98, 80)
    # A steady tone is fully voiced, at its own mean pitch, with no slope.
    np.testing.assert_allclose(pitch[10:-10].mean(axis=0), [-1.4, 0, 0], atol=0.15)


@pytest.mark.parametrize("function", [farvox.features.fbank, farvox.features.pitch])
@pytest.mark.parametrize("samples", [np.zeros(800, np.int16), np.zeros((800, 2))], ids=["integers", "stereo"])
def test_samples_of_another_kind_are_refused(function, samples):
    with pytest.raises(ValueError, match="one channel of floats"):
        function(samples)


def test_the_sample_format_changes_neither_features_nor_vad(tmp_path):
    formats = {"16.wav": "PCM_16", "24.wav": "PCM_24", "float.wav": "FLOAT", "16.flac": "PCM_16"}
    paths = [saved(tmp_path / name, speech(3), subtype=subtype) for name, subtype in formats.items()]
    plain = frontend(level=None, normalise="none")
    first, *others = (plain.analyse([farvox.audio.read(path)]) for path in paths)
    assert 0 < first.voiced.mean() < 1
    for other in others:
        np.testing.assert_array_equal(other.voiced, first.voiced)
        np.testing.assert_array_equal(other.features, first.features)


@pytest.mark.parametrize("rate", [8000, 16000, 44100, 48000])
def test_the_sample_rate_changes_neither_frame_count_nor_peak(tmp_path, rate):
    mel = farvox.features.fbank(farvox.audio.read(saved(tmp_path / "tone.wav", tone(1000, rate), rate)))
    # 1 kHz is 1000 mel, and the centres of the bins lie 68.5 mel apart from 100 on.
    assert mel.argmax(axis=1).tolist() == [13] * 98


def test_fbank_and_pitch_join_at_every_short_length():
    clips = [speech(length / RATE, start=0.3) for length in range(400, 1001)]
    keep_all = frontend(vad=None)
    for clip, together in zip(clips, keep_all.measure_clips(clips), strict=True):
        for features in (keep_all.analyse([clip]).features, keep_all.speech_of(together).features):
            assert features.shape == (1 + (len(clip) - 400) // 160, 43)
            assert np.isfinite(features).all()


@pytest.mark.parametrize("normalise", ["none", "mean_variance"])
def test_speech_40_db_quieter_gives_the_same_features_and_vad(normalise):
    usual, quiet = (frontend(normalise=normalise).analyse([speech(4) * gain]) for gain in (1, 0.01))
    np.testing.assert_array_equal(quiet.voiced, usual.voiced)
    np.testing.assert_allclose(quiet.features[:, :40], usual.features[:, :40], atol=5e-3)
    assert np.mean(abs(quiet.features[:, 40:] - usual.features[:, 40:]) < 0.05) > 0.98


def test_without_a_level_the_vad_loses_quiet_speech_as_kaldis_does():
    usual, quiet = (frontend(level=None).analyse([speech(4) * gain]) for gain in (1, 0.01))
    assert quiet.voiced.sum() < usual.voiced.sum()


def test_frames_are_dropped_after_they_were_normalised():
    every, voiced = (frontend(**settings).analyse([speech(5)]) for settings in ({"vad": None}, {}))
    np.testing.assert_array_equal(voiced.features, every.features[voiced.voiced])


def test_without_a_window_the_whole_utterances_mean_is_subtracted():
    settings = frontend(taper="hamming", pitch=False, level=None, vad=None, normalise="mean", window=None)
    plain = farvox.features.fbank(speech(9), taper="hamming")
    for measured in (settings.measure([speech(9)]), *settings.measure_clips([speech(9)])):
        np.testing.assert_allclose(settings.speech_of(measured).features, plain - plain.mean(0), atol=1e-3)


def test_digital_silence_in_speech_leaves_finite_features_and_is_dropped():
    found = frontend().analyse([np.concatenate([speech(1), np.zeros(RATE, np.float32), speech(1)])])
    assert np.isfinite(found.features).all()
    assert not found.voiced[103:195].any()


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        (np.zeros(RATE), "is silent"),
        (np.full(RATE, 0.3), "is silent"),
        (np.ones(399), "shorter than one frame"),
        (1e25 * tone(200), "far beyond full scale"),
    ],
    ids=["zeros", "constant", "short", "huge"],
)
def test_audio_without_speech_is_refused_with_its_cause(samples, cause):
    with pytest.raises(NoSpeechError, match=cause):
        frontend().analyse([samples.astype(np.float32)])


@pytest.mark.parametrize("seed", range(5))
def test_where_blocks_end_changes_nothing(seed):
    samples, rng = speech(4), np.random.default_rng(seed)
    ends = np.sort([1, 2, 399, *rng.integers(len(samples), size=6)])
    whole, in_blocks = frontend().measure([samples]), frontend().measure(np.split(samples, ends))
    np.testing.assert_array_equal(in_blocks.energy, whole.energy)
    np.testing.assert_allclose(in_blocks.features, whole.features, atol=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_a_clips_neighbours_change_not_one_bit(seed):
    rng = np.random.default_rng(seed)
    clips = [speech(seconds, start=10 * seconds) for seconds in rng.uniform(0, 4, 12)]
    for clip, together in zip(clips, fbank_of_clips(clips, 40), strict=True):
        np.testing.assert_array_equal(together, fbank_of_clips([clip], 40)[0])
        np.testing.assert_allclose(together, farvox.features.fbank(clip), atol=1e-4)


def test_a_batch_of_waves_gives_each_waves_fbank():
    waves = speech(36).reshape(2, 3, -1)
    expected = [[farvox.features.fbank(wave) for wave in row] for row in waves]
    np.testing.assert_allclose(log_mel(torch.from_numpy(waves), 40), expected, atol=1e-4)
