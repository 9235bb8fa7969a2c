"""One room of the rig: where everything stands, and what a device there hears."""

import functools
from dataclasses import dataclass

import numpy as np
import scipy.fft

from farvox import seeds
from farvox.simulate.acoustics import LENGTH, Room, responses

PHONE = 0.25
DISTANCES = (PHONE, 1, -1.5, 3, 5)
ARRAY_RADIUS = 0.05
FORWARD = np.array([1.0, 0, 0])
BLOCK = 2 * LENGTH


@dataclass(frozen=True, eq=False)
class Studio:
    room: Room
    sources: dict[str, np.ndarray]  # the places of "talker", "fan" and "tv"
    device_height: float
    seed: int


@functools.cache
def studio(seed: int, name: str, number: int) -> Studio:
    rng = seeds.generator(seed, "studio", name, number)
    size = rng.uniform((8, 4.5, 2.7), (9.5, 6.5, 3.3))
    # Off the middle, where the echoes of two walls would coincide.
    talker = np.array([rng.uniform(2, 2.4), size[1] / 2 - rng.uniform(0.1, 0.3), rng.uniform(1.15, 1.35)])
    # The noise stands by the side walls, in the half of the room that the talker faces.
    fan = rng.uniform((5.5, 0.3, 0.6), (7.5, 0.6, 1.2))
    tv = rng.uniform((5.5, size[1] - 0.6, 0.9), (7.5, size[1] - 0.3, 1.5))
    room = Room(size, rng.uniform(0.3, 0.6))
    sources = {"talker": talker, "fan": fan, "tv": tv}
    return Studio(room, sources, rng.uniform(0.95, 1.1), int(rng.integers(2**63)))


def microphones(studio: Studio, distance: float) -> np.ndarray:
    """Microphones x coordinates. An array's first is on its forward side; the rest follow anticlockwise."""
    centre = studio.sources["talker"] + distance * FORWARD
    if distance == PHONE:
        return centre[None]
    centre[2] = studio.device_height
    return centre + ARRAY_RADIUS * np.array([[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]])


def impulse_responses(studio: Studio, source: str, distance: float) -> np.ndarray:
    rng = seeds.generator(studio.seed, source, float(distance))
    facing = FORWARD if source == "talker" else None
    return responses(studio.room, studio.sources[source], microphones(studio, distance), rng, facing)


@functools.lru_cache(maxsize=1024)  # at most 270 MB
def _transfer(studio: Studio, source: str, distance: float) -> np.ndarray:
    return scipy.fft.rfft(impulse_responses(studio, source, distance), BLOCK)[:, None]


def sounding(samples: np.ndarray) -> np.ndarray:
    """A source as `heard` takes it. Its first `LENGTH` samples only set the room ringing."""
    padded = np.pad(samples, (0, -len(samples) % LENGTH))
    return scipy.fft.rfft(np.lib.stride_tricks.sliding_window_view(padded, BLOCK)[::LENGTH])


def heard(studio: Studio, distance: float, sounds: dict[str, np.ndarray]) -> np.ndarray:
    """Microphones x samples, by overlap-save. Sources are mixed as spectra, to invert only once."""
    mixture = sum(_transfer(studio, source, distance) * spectra for source, spectra in sounds.items())
    blocks = scipy.fft.irfft(mixture)[..., LENGTH:]
    return blocks.reshape(len(blocks), -1)
