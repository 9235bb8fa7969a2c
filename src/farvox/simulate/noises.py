"""A generated corpus of noise: fans, offices and televisions."""

from collections.abc import Iterator

import numpy as np

from farvox import seeds
from farvox.audio import RATE
from farvox.simulate.voices import generate_voices
from farvox.sources.rows import Row

LENGTH = 6 * RATE
TIMES = np.arange(LENGTH) / RATE
LOUDNESS = 0.04


def generate_noises(name: str, seed: int, count: int) -> Iterator[tuple[Row, np.ndarray]]:
    makers = [("fan", _fan), ("office", _office), ("tv", _television)]
    for number in range(count):
        kind, make = makers[number % len(makers)]
        samples = LOUDNESS * _unit(make(seeds.generator(seed, "noise", name, number)))
        yield {"id": f"{name}-{number + 1}", "kind": kind}, np.clip(samples, -1, 1).astype(np.float32)


def _fan(rng: np.random.Generator) -> np.ndarray:
    """Rushing air, and the hum of the blades."""
    # Whole cycles, so that the noise loops without a click.
    blades = 2 * np.pi * rng.integers(60, 160) * TIMES
    hum = np.sum([rng.uniform() / harmonic * np.sin(harmonic * blades) for harmonic in range(1, 6)], axis=0)
    return _rush(rng.uniform(300, 900), rng) * (1 + 0.1 * np.sin(blades)) + 0.3 * _unit(hum)


def _office(rng: np.random.Generator) -> np.ndarray:
    """Several people talking, typing and ventilation."""
    typing = np.zeros(LENGTH)
    stroke = np.exp(-np.arange(400) / 60)
    for start in rng.integers(LENGTH - len(stroke), size=rng.integers(10, 40)):
        typing[start : start + len(stroke)] += rng.normal(0, rng.uniform(0.3, 1) * stroke)
    babble = np.sum([_talk(rng) for _ in range(4)], axis=0)
    return _unit(babble) + 0.3 * _unit(typing) + 0.4 * _rush(rng.uniform(150, 400), rng)


def _television(rng: np.random.Generator) -> np.ndarray:
    """Talk over music."""
    beats = TIMES.reshape(rng.choice([12, 16, 20]), -1)
    notes = 220 * 2 ** (rng.choice([0, 2, 4, 7, 9, 12, 14, 16], (3, len(beats), 1)) / 12)
    music = sum(np.sin(2 * np.pi * harmonic * notes * beats[0]) / harmonic for harmonic in range(1, 6))
    return _talk(rng) + 0.6 * _unit((music * np.exp(-5 * beats[0])).sum(axis=0).ravel())


def _talk(rng: np.random.Generator) -> np.ndarray:
    """Two voices that are in no corpus, taking turns."""
    spoken = [samples for _, samples in generate_voices("noise", int(rng.integers(2**63)), 2, 1)]
    return _unit(np.roll(np.resize(np.concatenate(spoken), LENGTH), rng.integers(LENGTH)))


def _rush(corner_hertz: float, rng: np.random.Generator) -> np.ndarray:
    gains = 1 / np.hypot(1, np.fft.rfftfreq(LENGTH, 1 / RATE) / corner_hertz)
    return _unit(np.fft.irfft(np.fft.rfft(rng.standard_normal(LENGTH)) * gains))


def _unit(samples: np.ndarray) -> np.ndarray:
    return samples / samples.std()
