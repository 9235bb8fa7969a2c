import numpy as np
import pytest
import scipy.signal

from farvox.audio import RATE
from farvox.simulate.acoustics import LENGTH
from farvox.simulate.studio import DISTANCES, heard, impulse_responses, microphones, sounding, studio
from simulate.measures import decibels

STUDIOS = [studio(1, "far", number) for number in range(6)]
# Half of pyroomacoustics' fractional delay filter.
LATENCY = 40


def arrivals(place, distance):
    metres = np.linalg.norm(microphones(place, distance) - place.sources["talker"], axis=1)
    return metres / 343 * RATE + LATENCY


def over_rooms(measure):
    return {distance: np.mean([measure(place, distance) for place in STUDIOS]) for distance in DISTANCES}


@pytest.mark.parametrize(("distance", "front_to_back"), [(1, 4.6), (-1.5, -4.6), (3, 4.66), (5, 4.66)])
def test_direct_sound_reaches_each_microphone_when_the_geometry_says(distance, front_to_back):
    expected = arrivals(STUDIOS[0], distance)
    direct = impulse_responses(STUDIOS[0], "talker", distance)[:, : int(expected.max()) + 8]
    found = scipy.signal.resample_poly(direct, 20, 1, axis=1).argmax(axis=1) / 20
    assert found == pytest.approx(expected, abs=0.3)
    # 10 cm is 4.66 samples.
    assert found[0] - found[2] == pytest.approx(front_to_back, abs=0.25)
    assert found[1] == pytest.approx(found[3], abs=0.1)


def test_direct_to_reverberant_ratio_falls_with_distance_and_behind_the_talker():
    def ratio(place, distance):
        energy = impulse_responses(place, "talker", distance)[0] ** 2
        end = int(arrivals(place, distance)[0]) + 12
        return 10 * np.log10(energy[:end].sum() / energy[end:].sum())

    found = over_rooms(ratio)
    assert found[0.25] - found[1] == pytest.approx(12, abs=2.5)
    assert found[1] - found[3] == pytest.approx(9.5, abs=2.5)
    assert found[3] - found[5] == pytest.approx(4.4, abs=2.5)
    # Distance alone would cost 3.5 dB.
    assert found[1] - found[-1.5] > 10


def test_signal_to_noise_ratio_falls_with_distance_and_behind_the_talker():
    def ratio(place, distance):
        talker, fan = (decibels(impulse_responses(place, source, distance)) for source in ("talker", "fan"))
        return talker - fan

    found = over_rooms(ratio)
    assert (np.diff([found[distance] for distance in (0.25, 1, 3, 5)]) < [-8, -4, -0.5]).all()
    assert found[-1.5] < found[1] - 3


def test_a_device_hears_the_sum_of_the_sources_convolutions():
    played = dict(
        zip(("talker", "tv"), np.random.default_rng(0).standard_normal((2, 30_000), "f4"), strict=True)
    )
    found = heard(STUDIOS[0], 3, {source: sounding(samples) for source, samples in played.items()})
    expected = sum(
        scipy.signal.fftconvolve(samples[None], impulse_responses(STUDIOS[0], source, 3))
        for source, samples in played.items()
    )
    np.testing.assert_allclose(found[:, : 30_000 - LENGTH], expected[:, LENGTH:30_000], atol=1e-4)
