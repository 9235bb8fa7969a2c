"""Impulse responses of a shoebox room: image sources at first, then a diffuse tail.

Image sources alone would take seconds for each response, since their number grows with the cube of time.
"""

from dataclasses import dataclass

import numpy as np
import pyroomacoustics
import scipy.signal

from farvox.audio import RATE

SOUND_SPEED = 343.0
LENGTH = 8192
# Image sources fade out, and the tail in, between these times.
HANDOVER_SECONDS = (0.05, 0.06)
TIMES = np.arange(LENGTH) / RATE
# A head hardly shades low frequencies. Above this one it is 15 dB weaker at the back than in front.
SHADED_ABOVE_HERTZ = 400
HEAD_PATTERN = 0.59


@dataclass(frozen=True)
class Room:
    size: np.ndarray  # metres
    rt60: float  # seconds


def responses(
    room: Room,
    source: np.ndarray,
    microphones: np.ndarray,
    rng: np.random.Generator,
    facing: np.ndarray | None = None,
) -> np.ndarray:
    """Microphones x samples. A talker has a direction, `facing`; direct sound has gain 1 at 1 m in front."""
    angle = np.interp(TIMES, HANDOVER_SECONDS, [0, np.pi / 2])
    tail = np.sin(angle) * _diffuse_tail(room, microphones, rng)
    found = np.cos(angle) * _images(room, source, microphones, None) + tail
    if facing is not None:
        head = pyroomacoustics.directivities.CardioidFamily(facing, p=HEAD_PATTERN)
        mean_gain = np.sqrt(HEAD_PATTERN**2 + (1 - HEAD_PATTERN) ** 2 / 3)
        shaded = np.cos(angle) * _images(room, source, microphones, head) + mean_gain * tail
        found = shaded + _filtered(found - shaded, SHADED_ABOVE_HERTZ, "lowpass", order=1)
    # Images all have one sign, and so add up to a rumble that no real room has.
    return _filtered(found, 60, "highpass", order=2).astype(np.float32)


def _filtered(samples: np.ndarray, hertz: float, kind: str, order: int) -> np.ndarray:
    return scipy.signal.lfilter(*scipy.signal.butter(order, hertz, kind, fs=RATE), samples)


def _images(room: Room, source: np.ndarray, microphones: np.ndarray, directivity: object) -> np.ndarray:
    # Eyring's formula, so that the images decay as the tail does.
    reflections_a_second = SOUND_SPEED * (1 / room.size).sum() / 2
    absorption = 1 - 10 ** (-6 / (room.rt60 * reflections_a_second))
    order = int(SOUND_SPEED * HANDOVER_SECONDS[1] * np.linalg.norm(1 / room.size)) + 2
    # Threads would add the images up in an order that depends on the machine.
    pyroomacoustics.constants.set("num_threads", 1)
    box = pyroomacoustics.ShoeBox(
        room.size, fs=RATE, materials=pyroomacoustics.Material(float(absorption)), max_order=order
    )
    box.add_source(source, directivity=directivity)
    box.add_microphone_array(microphones.T)
    box.compute_rir()
    found = np.zeros((len(microphones), LENGTH))
    for row, (response,) in zip(found, box.rir, strict=True):
        row[: len(response)] = response[:LENGTH]
    return found


def _diffuse_tail(room: Room, microphones: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Decaying noise, as alike at neighbouring microphones as a diffuse field is."""
    gaps = np.linalg.norm(microphones[:, None] - microphones, axis=-1)
    coherence = np.sinc(2 * np.fft.rfftfreq(LENGTH, 1 / RATE)[:, None, None] * gaps / SOUND_SPEED)
    mixing = np.linalg.cholesky(coherence + 1e-6 * np.eye(len(microphones)))
    spectra = np.fft.rfft(rng.standard_normal((len(microphones), LENGTH)))
    noise = np.fft.irfft(np.einsum("fij,jf->if", mixing, spectra))
    # One image in each room volume, each falling with the square of its distance.
    power = 4 * np.pi * SOUND_SPEED / (room.size.prod() * RATE)
    return noise * np.sqrt(power) * 10 ** (-3 * TIMES / room.rt60)
