"""Hours of speech-like audio for the benchmarks, cut at random from a few minutes of generated voices."""

import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
from scipy.io import wavfile

from benchmarks.speed.measure import Cost, cost
from farvox.audio import FULL_SCALE, RATE
from farvox.simulate.voices import generate_voices

HOURS = 5


@cache
def _voices() -> np.ndarray:
    utterances = generate_voices("bench", seed=0, speakers=30, utterances=6)
    return np.concatenate([samples for _, samples in utterances])


def recordings(seconds: int, hours: float = HOURS) -> Iterator[np.ndarray]:
    rng, length = np.random.default_rng(0), seconds * RATE
    for _ in range(round(hours * 3600 / seconds)):
        start = rng.integers(len(_voices()) - length)
        yield _voices()[start : start + length] * np.float32(rng.uniform(0.5, 1.5))


def write_corpus(folder: Path, sounds: Iterable[np.ndarray]) -> dict[str, Path]:
    """One 16-bit WAV file a sound, listed in `sheet.csv` for farvox and in `wav.scp` for Kaldi."""
    folder.mkdir(parents=True)
    paths = {}
    for number, samples in enumerate(sounds):
        key = f"{folder.name}{number:06}"
        paths[key] = folder / f"{key}.wav"
        # soundfile would wait for the disk after each file.
        wavfile.write(paths[key], RATE, np.rint(samples * FULL_SCALE).astype(np.int16))
    (folder / "sheet.csv").write_text("path\n" + "".join(f"{path.name}\n" for path in paths.values()))
    (folder / "wav.scp").write_text("".join(f"{key} {path}\n" for key, path in paths.items()))
    return paths


def program(name: str, folder: Path, *arguments: str) -> Cost:
    """Of a script in programs/, in the development environment, which has the peers too."""
    return cost([sys.executable, Path(__file__).parent / "programs" / f"{name}.py", *arguments], folder)
