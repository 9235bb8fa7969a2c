"""A source-filter synthesiser: glottal pulses and breath, through moving formants."""

from dataclasses import dataclass

import numpy as np
import scipy.fft

from farvox.audio import RATE

HOP = 128
FRAME_RATE = RATE / HOP
WINDOW = np.hanning(2 * HOP + 1)[:-1].astype(np.float32)
FREQUENCIES = np.fft.rfftfreq(4 * HOP, 1 / RATE).astype(np.float32)


@dataclass(frozen=True)
class Tracks:
    """One value a frame; or for the formants, frames x formants."""

    pitch: np.ndarray  # Hz
    voicing: np.ndarray  # amplitude of the pulses
    turbulence: np.ndarray  # amplitude of the noise
    formants: np.ndarray  # Hz
    bandwidths: np.ndarray  # Hz
    amplitudes: np.ndarray


def synthesise(tracks: Tracks, jitter: float, rng: np.random.Generator) -> np.ndarray:
    """`jitter` is the standard deviation of a pulse's time, in periods."""
    frames = len(tracks.pitch)
    source = np.zeros((frames + 1) * HOP, np.float32)
    source[HOP:] = rng.standard_normal(frames * HOP, np.float32) * np.repeat(tracks.turbulence, HOP)
    _add_pulses(source[HOP:], tracks, jitter, rng)

    # Padded on both sides, since a filter without phase rings both ways.
    padded = np.zeros((frames, 4 * HOP), np.float32)
    padded[:, HOP:-HOP] = np.lib.stride_tricks.sliding_window_view(source, 2 * HOP)[::HOP] * WINDOW
    filtered = scipy.fft.irfft(scipy.fft.rfft(padded) * _envelopes(tracks)).reshape(frames, 4, HOP)
    samples = np.zeros((frames + 3, HOP), np.float32)
    for quarter in range(4):
        samples[quarter : quarter + frames] += filtered[:, quarter]
    return samples[2:-1].ravel()


def _add_pulses(source: np.ndarray, tracks: Tracks, jitter: float, rng: np.random.Generator) -> None:
    frame_times = np.arange(len(tracks.pitch)) * HOP
    cycles = np.cumsum(tracks.pitch) / FRAME_RATE
    numbers = np.arange(np.ceil(cycles[0]), cycles[-1])
    times = np.interp(numbers + rng.normal(0, jitter, len(numbers)), cycles, frame_times)
    # The root of the period keeps the power the same at any pitch.
    heights = np.interp(times, frame_times, tracks.voicing * np.sqrt(RATE / tracks.pitch))
    heights *= rng.lognormal(0, 5 * jitter, len(times))
    fractions, whole = np.modf(times)
    source[whole.astype(int)] += heights * (1 - fractions)
    source[whole.astype(int) + 1] += heights * fractions


def _envelopes(tracks: Tracks) -> np.ndarray:
    """Frames x frequencies: resonators in parallel."""
    formants, bandwidths, amplitudes = (
        values.T[..., None].astype(np.float32)
        for values in (tracks.formants, tracks.bandwidths, tracks.amplitudes)
    )
    # Each falls by 6 dB an octave on both sides of its peak.
    detuning = (FREQUENCIES**2 - formants**2) / (bandwidths * (FREQUENCIES + 50))
    return (amplitudes / np.sqrt(1 + detuning**2)).sum(axis=0)
