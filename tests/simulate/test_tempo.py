import numpy as np
import pytest

from farvox.audio import RATE
from farvox.simulate.tempo import at_speed
from simulate.measures import decibels


def hum(pitch):
    return sum(np.sin(2 * np.pi * pitch * n * np.arange(RATE) / RATE) / n for n in range(1, 9)).astype("f4")


@pytest.mark.parametrize("speed", [0.8, 1.25])
@pytest.mark.parametrize("pitch", [70, 123, 260])
def test_speed_changes_duration_but_neither_pitch_nor_level(speed, pitch):
    changed = at_speed(hum(pitch), speed)
    assert (len(changed), changed.dtype) == (RATE / speed, np.float32)
    assert np.abs(np.fft.rfft(changed, 10 * RATE)).argmax() / 10 == pytest.approx(pitch, abs=0.5)
    assert decibels(changed) == pytest.approx(decibels(hum(pitch)), abs=0.2)


@pytest.mark.parametrize("speed", [0.8, 1.25])
def test_a_sound_after_digital_silence_starts_at_its_scaled_time(speed):
    changed = at_speed(np.pad(hum(150), (RATE, 0)), speed)
    assert np.argmax(np.abs(changed) > 0.5) / RATE == pytest.approx(1 / speed, abs=0.025)


@pytest.mark.parametrize("length", [1, 2, 255, 256, 321, 640])
def test_the_shortest_recordings_keep_their_scaled_length(length):
    assert [len(at_speed(hum(150)[1 : length + 1], speed)) for speed in (0.8, 1.25)] == [
        round(length / 0.8),
        round(length / 1.25),
    ]
