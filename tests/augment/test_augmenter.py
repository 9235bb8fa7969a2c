import numpy as np
import pytest
import torch

from farvox import audio, tabular
from farvox.audio import FULL_SCALE, RATE
from farvox.augment import sounds as module
from farvox.augment.augmenter import Augmenter, augmented_copies
from farvox.augment.scenes import Scenes, power, stacked
from farvox.data.recordings import location, shard
from farvox.data.rendered import write_audio
from farvox.errors import InputError
from features.signals import corpus, saved, speech, tone

HISS = np.random.default_rng(0).normal(0, 0.1, 3 * RATE)
ECHO = np.concatenate([[0.5], np.zeros(999), [0.25]])


def augmenter(folder, rooms=(), noises=(), snr=(10, 10), talkers=(1, 1), probability=1):
    sets = {
        name: corpus(folder, {f"{name}{number}": samples for number, samples in enumerate(sounds)})
        for name, sounds in (("room", rooms), ("noise", noises))
    }
    kinds = [{"set": "noise", "snr": snr, "talkers": talkers}] if noises else []
    return Augmenter(sets, "room" if rooms else None, probability, kinds, probability)


def snr_of(noisy, clean):
    return 10 * np.log10(power(clean) / power(noisy - clean))


@pytest.mark.parametrize("snr", [-5, 0, 13.5, 40])
@pytest.mark.parametrize("noise", [HISS, HISS[:700] * 1e-20], ids=["long", "short and faint"])
def test_noise_is_added_at_the_snr_asked_for(tmp_path, snr, noise):
    noisy = augmenter(tmp_path, noises=[noise], snr=(snr, snr))(speech(2), np.random.default_rng(0))
    assert noisy.dtype == np.float32
    assert snr_of(noisy, speech(2)) == pytest.approx(snr, abs=0.01)


def test_snrs_are_drawn_evenly_from_their_range(tmp_path):
    augment, rng = augmenter(tmp_path, noises=[HISS], snr=(5, 15)), np.random.default_rng(0)
    snrs = [snr_of(augment(speech(0.5), rng), speech(0.5)) for _ in range(400)]
    np.testing.assert_allclose(np.percentile(snrs, [0, 25, 50, 75, 100]), [5, 7.5, 10, 12.5, 15], atol=0.6)


def test_each_talker_of_a_babble_has_the_snr(tmp_path):
    noisy = augmenter(tmp_path, noises=[HISS], talkers=(4, 4))(speech(1), np.random.default_rng(0))
    assert snr_of(noisy, speech(1)) == pytest.approx(10 - 10 * np.log10(4), abs=0.15)


def test_the_snr_is_against_the_reverberated_speech(tmp_path):
    wet = augmenter(tmp_path, rooms=[ECHO])(speech(1), np.random.default_rng(0))
    noisy = augmenter(tmp_path, rooms=[ECHO], noises=[HISS])(speech(1), np.random.default_rng(0))
    assert snr_of(noisy, wet) == pytest.approx(10, abs=0.01)


@pytest.mark.parametrize("sounds", [{"rooms": [ECHO]}, {"noises": [HISS]}], ids=["rooms", "noises"])
def test_the_probability_is_the_share_of_recordings_changed(tmp_path, sounds):
    augment, rng = augmenter(tmp_path, **sounds, probability=0.3), np.random.default_rng(0)
    changed = [(augment(speech(0.2), rng) != speech(0.2)).any() for _ in range(500)]
    assert np.mean(changed) == pytest.approx(0.3, abs=0.06)


@pytest.mark.parametrize("rate", [8000, 16000, 44100, 48000])
def test_rooms_and_noises_keep_their_timing_at_any_sample_rate(tmp_path, rate):
    reverberate, add_noise = augmenter(tmp_path, rooms=[ECHO]), augmenter(tmp_path, noises=[HISS])
    response = np.zeros(rate // 2)
    response[[rate // 20, rate // 4]] = 0.5, 0.3
    saved(tmp_path / "room0.wav", response, rate)
    saved(tmp_path / "noise0.wav", tone(1000, rate), rate)
    click, rng = np.eye(1, RATE, 1000, np.float32)[0], np.random.default_rng(0)

    wet = reverberate(click, rng)
    assert (wet.argmax(), 2000 + wet[2000:].argmax()) == (1000, 1000 + RATE // 5)
    assert abs(np.fft.rfft(add_noise(click, rng) - click)).argmax() == 1000


@pytest.mark.parametrize("kind", ["room", "noise"])
def test_an_all_zero_room_or_noise_is_named(tmp_path, kind):
    with pytest.raises(InputError, match=rf"{kind}0\.wav: is all zeros"):
        augmenter(tmp_path, **{f"{kind}s": [np.zeros(800)]})(speech(1), np.random.default_rng(0))


def test_an_empty_set_of_rooms_is_named(tmp_path):
    with pytest.raises(InputError, match=r"sets\.none: has no recordings"):
        Augmenter({"none": corpus(tmp_path, {})}, "none", 1, [], 1)(speech(1), np.random.default_rng(0))


def test_silence_stays_silence(tmp_path):
    augment = augmenter(tmp_path, rooms=[ECHO], noises=[HISS])
    assert not augment(np.zeros(RATE, np.float32), np.random.default_rng(0)).any()


def test_a_silent_stretch_of_a_noise_adds_nothing(tmp_path):
    augment = augmenter(tmp_path, noises=[np.eye(1, 20 * RATE)[0]])
    np.testing.assert_array_equal(augment(speech(1), np.random.default_rng(0)), speech(1))


def test_of_a_long_noise_only_the_excerpt_is_read_again(tmp_path, monkeypatch):
    def noisy():
        augment = augmenter(tmp_path, noises=[np.stack([HISS / 9, HISS[::-1]], axis=1)])
        return augment, [augment(speech(1), np.random.default_rng(seed)) for seed in range(3)]

    _, expected = noisy()
    monkeypatch.setattr(module, "LONGEST_WHOLE_NOISE", RATE)
    augment, found = noisy()
    np.testing.assert_array_equal(found, expected)
    monkeypatch.delattr(module.Sounds, "_samples")
    assert snr_of(augment(speech(1), np.random.default_rng(9)), speech(1)) == pytest.approx(10, abs=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_a_padded_batch_in_torch_gives_what_numpy_gives_each_wave(tmp_path, seed):
    rng = np.random.default_rng(seed)
    augment = augmenter(tmp_path, [ECHO, ECHO[::-1], HISS], [HISS], talkers=(1, 3), probability=0.7)
    waves = [speech(seconds, start=9 * seconds) for seconds in rng.uniform(0.1, 2, 6)]
    drawn = [(wave, augment.draw(len(wave), power(wave), rng)) for wave in waves]
    drawn.sort(key=lambda pair: pair[1].room is None)
    expected = [Scenes.of([scene], len(wave)).applied(wave[None])[0] for wave, scene in drawn]
    waves, scenes = zip(*drawn, strict=True)
    batch = Scenes(*map(torch.as_tensor, Scenes.of(scenes, 2 * RATE)))
    found = batch.applied(torch.from_numpy(stacked(waves, 2 * RATE)), torch)
    np.testing.assert_allclose(found, stacked(expected, 2 * RATE), atol=1e-5)


def test_a_rooms_scale_changes_nothing(tmp_path):
    usual, faint = (
        augmenter(tmp_path, rooms=[ECHO * scale])(speech(1), np.random.default_rng(0)) for scale in (1, 1e-20)
    )
    np.testing.assert_allclose(faint, usual, atol=1e-6)


def test_copies_depend_on_the_seed_but_not_on_shards_or_the_cache(tmp_path, monkeypatch):
    recordings = corpus(tmp_path, {f"r{number}": speech(0.5, number) for number in range(9)})

    def copies(count, seed=0):
        found = {}
        for number in reversed(range(count)):
            augment = augmenter(tmp_path, [ECHO, ECHO[::2]], [HISS, tone(300)], snr=(0, 20), talkers=(1, 3))
            for row, samples in augmented_copies(shard(recordings, number, count), augment, "wet", seed):
                found[row["id"]] = samples.tobytes()
        return found

    whole = copies(1)
    monkeypatch.setattr(module, "CACHED_SAMPLES", 0)
    assert len(whole) == 9
    assert copies(4) == whole
    assert set(copies(1, seed=1).values()).isdisjoint(whole.values())


def test_each_readable_channel_is_stored_with_its_speaker_and_group(tmp_path, caplog):
    channels = [speech(1), speech(1, start=5), speech(0.7, start=9)]
    sounds = {"a": np.stack(channels[:2], axis=1), "lost": speech(1), "b": channels[2]}
    recordings = corpus(tmp_path, sounds, speaker="007")
    (tmp_path / "lost.wav").unlink()
    copies = write_audio(tmp_path / "out.wav", augmented_copies(recordings, augmenter(tmp_path), "x", 0))

    assert copies.select(["id", "group", "speaker", "_origin"]).to_pydict() == {
        "id": ["a-x", "a-x-1", "b-x"],
        "group": ["a-x", "a-x", "b-x"],
        "speaker": ["007"] * 3,
        "_origin": ["a", "a", "b"],
    }
    for row, samples in zip(tabular.rows(copies), channels, strict=True):
        np.testing.assert_array_equal(audio.read_channels(*location(row))[0], samples)
    assert "lost.wav: no such file" in caplog.text


def test_a_loud_copy_is_turned_down_and_not_clipped(tmp_path):
    write_audio(tmp_path / "out.wav", [({"id": "a"}, 6 * tone(1000))])
    np.testing.assert_allclose(audio.read(tmp_path / "out.wav"), 2 * tone(1000), atol=1.5 / FULL_SCALE)
