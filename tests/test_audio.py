import av
import numpy as np
import pytest

from farvox import audio
from farvox.audio import RATE
from farvox.errors import InputError
from features.signals import saved, speech, tone


def saved_as_aac(path, samples):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("aac", rate=RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
        frame.sample_rate, frame.pts = RATE, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


@pytest.mark.parametrize(
    ("name", "subtype"),
    [("a.wav", "PCM_16"), ("a.wav", "PCM_24"), ("a.wav", "FLOAT"), ("远 场.FLAC", "PCM_16")],
)
def test_lossless_formats_give_the_same_samples(tmp_path, name, subtype):
    samples = audio.read(saved(tmp_path / name, speech(1), subtype=subtype))
    np.testing.assert_array_equal(samples, speech(1), strict=True)


@pytest.mark.parametrize("rate", [8000, 22050, 44100, 48000])
def test_resampling_keeps_time_and_level_across_blocks(tmp_path, monkeypatch, rate):
    monkeypatch.setattr(audio, "BLOCK_SAMPLES", 3001)
    samples = audio.read(saved(tmp_path / "a.wav", tone(1000, rate), rate))
    assert len(samples) == RATE
    np.testing.assert_allclose(samples[200:-200], tone(1000)[200:-200], atol=1e-4)


def test_what_lies_above_8_khz_is_not_folded_down(tmp_path):
    assert abs(audio.read(saved(tmp_path / "a.wav", tone(12000, 48000), 48000))[200:-200]).max() < 1e-4


def test_samples_stay_within_full_scale(tmp_path):
    assert audio.read(saved(tmp_path / "a.wav", np.array([-3, 0.5, 2]))).tolist() == [-1, 0.5, 1]


@pytest.mark.parametrize("block", [1 << 20, 9000, 7000, 1000])
def test_channels_are_never_mixed(tmp_path, monkeypatch, block):
    monkeypatch.setattr(audio, "BLOCK_SAMPLES", block)
    channels = {number: speech(1, start=number) for number in range(3)}
    path = saved(tmp_path / "a.wav", np.stack(list(channels.values()), axis=1), subtype="PCM_16")
    np.testing.assert_equal(audio.read_channels(path), channels)
    np.testing.assert_array_equal(audio.read(path, channel=1), channels[1])
    with pytest.raises(InputError, match=r"a\.wav: has 3 channels; choose one"):
        audio.read(path)
    with pytest.raises(InputError, match=r"a\.wav: has no channel 3"):
        audio.read(path, channel=3)


def test_a_segment_may_end_a_little_after_its_file_but_not_long_after(tmp_path):
    path = saved(tmp_path / "a.flac", speech(2), subtype="PCM_16")
    np.testing.assert_array_equal(audio.read_channels(path, 0, 0.5, 1.25)[0], speech(0.75, start=0.5))
    np.testing.assert_array_equal(audio.read_channels(path, 0, 1.5, 2.3)[0], speech(0.5, start=1.5))
    with pytest.raises(InputError, match=r"a\.flac: ends before the segment from 1\.5 s to 3 s does"):
        audio.read_channels(path, 0, 1.5, 3)


def test_aac_is_decoded_whole_and_in_segments(tmp_path):
    path = saved_as_aac(tmp_path / "a.m4a", speech(2))
    samples = audio.read(path)
    assert np.corrcoef(samples[: 2 * RATE], speech(2))[0, 1] > 0.95
    np.testing.assert_array_equal(audio.read_channels(path, 0, 0.5, 1)[0], samples[RATE // 2 : RATE])


@pytest.mark.parametrize("name", ["a.m4a", "a.aac"])
def test_a_late_aac_segment_is_found_by_seeking(tmp_path, name):
    path = saved_as_aac(tmp_path / name, speech(12))
    samples = audio.read(path)
    for start in (0.1, 0.31, 4.567, 11):
        expected = samples[round(start * RATE) :][:RATE]
        # Noise that the encoder replaced by a mere level is drawn afresh.
        error = audio.excerpt(str(path), 0, start, RATE) - expected
        assert np.linalg.norm(error) < 0.05 * np.linalg.norm(expected)
    with av.open(path) as container:
        position, frames = audio._aac_frames(container, 10, 10.5)
        assert 9 * RATE < position < 10 * RATE
        assert sum(frame.samples for frame in frames) < 2 * RATE
    with pytest.raises(InputError, match="ends before the segment"):
        audio.read_channels(path, 0, 20, 21)


@pytest.mark.parametrize("name", ["a.wav", "a.m4a"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "no such file"), (b"", "cannot be decoded"), (b"<html>" * 99, "cannot be decoded")],
    ids=["missing", "empty", "page"],
)
def test_a_file_that_is_not_audio_is_named(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: {cause}"):
        audio.read(tmp_path / name)


def test_samples_without_a_header_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"a\.raw: raw samples"):
        audio.read(saved(tmp_path / "a.raw", speech(1)))


def test_half_a_flac_file_is_an_error(tmp_path):
    path = saved(tmp_path / "a.flac", speech(2), subtype="PCM_16")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=r"a\.flac: cannot be decoded"):
        audio.read(path)
