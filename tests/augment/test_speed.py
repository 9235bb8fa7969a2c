import numpy as np
import pytest

from farvox.audio import RATE
from farvox.augment.augmenter import Augmenter, augmented_copies
from farvox.augment.speed import at_speed
from farvox.data.leaks import refuse_leaks
from farvox.data.recordings import checked, from_rows, without_speakers
from farvox.data.rendered import write_audio
from farvox.errors import InputError
from features.signals import corpus, tone


@pytest.mark.parametrize("speed", [0.9, 1.1])
def test_pitch_and_tempo_change_together(speed):
    changed = at_speed(np.sin(2 * np.pi * 440 * np.arange(RATE) / RATE).astype("f4"), speed)
    expected = np.sin(2 * np.pi * 440 * speed * np.arange(round(RATE / speed)) / RATE)
    np.testing.assert_allclose(changed[200:-200], expected[200:-200], atol=1e-4)


def copied(recordings, path, speeds):
    augmenter = Augmenter({}, None, 1, [], 1, speeds)
    return checked(write_audio(path, augmented_copies(recordings, augmenter, path.stem, 0)), "copies")


def test_each_speed_is_stored_as_a_new_speaker(tmp_path):
    recordings = corpus(tmp_path, {"a": tone(300)}, speaker="007")
    copies = copied(recordings, tmp_path / "x.wav", [0.8, 1])
    assert copies.select(["id", "speaker", "_origin"]).to_pydict() == {
        "id": ["a-x-0.8x", "a-x"],
        "speaker": ["007@0.8x", "007"],
        "_origin": ["a", "a"],
    }
    slow, plain = copies["end"].to_numpy() - copies["start"].to_numpy()
    assert slow == pytest.approx(plain / 0.8)
    assert copied(without_speakers(recordings), tmp_path / "y.wav", [0.8])["speaker"].to_pylist() == [None]


def test_a_trial_speaker_at_another_speed_is_still_a_leak(tmp_path):
    once = copied(corpus(tmp_path, {"a": tone(300)}, speaker="007"), tmp_path / "x.wav", [0.9])
    for copies in (once, copied(once, tmp_path / "y.wav", [1.1])):
        refuse_leaks({"fast": copies}, {"dev": from_rows([{"id": "b", "speaker": "008"}])})
        with pytest.raises(InputError, match=r"share speakers: 007$"):
            refuse_leaks({"fast": copies}, {"dev": from_rows([{"id": "b", "speaker": "007"}])})
