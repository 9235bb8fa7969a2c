"""Audio for the tests of signal processing."""

from functools import cache

import numpy as np
import soundfile

from farvox.audio import FULL_SCALE, RATE
from farvox.data.recordings import from_rows
from farvox.features.frontend import Frontend
from farvox.simulate.voices import generate_voices

VAD = {"threshold": 5.5, "mean_scale": 0.5, "context": 2, "proportion": 0.12}


def frontend(**changes):
    defaults = {"bins": 40, "pitch": True, "level": -26, "vad": VAD, "normalise": "mean_variance"}
    return Frontend(**defaults | {"window": 300, "taper": "povey"} | changes)


def on_16_bits(samples):
    return (np.rint(samples * FULL_SCALE) / FULL_SCALE).astype(np.float32)


@cache
def _voices():
    """Eight speakers, with a pause after each utterance."""
    rng = np.random.default_rng(0)
    utterances = [samples for _, samples in generate_voices("test", 0, speakers=8, utterances=4)]
    paused = [part for samples in utterances for part in (samples, rng.normal(0, 1e-4, RATE // 4))]
    return on_16_bits(np.concatenate(paused))


def speech(seconds, start=0):
    return _voices().take(round(start * RATE) + np.arange(round(seconds * RATE)), mode="wrap")


def tone(hertz, rate=RATE, seconds=1):
    return (0.5 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype(np.float32)


def saved(path, samples, rate=RATE, subtype="FLOAT"):
    soundfile.write(path, samples, rate, subtype)
    return path


def corpus(folder, sounds, **columns):
    """A table of recordings, from samples by id."""
    paths = {name: saved(folder / f"{name}.wav", samples) for name, samples in sounds.items()}
    return from_rows({"id": name, "path": str(path), **columns} for name, path in paths.items())
