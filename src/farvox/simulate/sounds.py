"""Reads what the rig plays, at a known level: the talker's speech, and noise for the fan and the TV."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from farvox import audio, tabular
from farvox.data.recordings import location
from farvox.errors import InputError
from farvox.simulate.noises import generate_noises
from farvox.sources.rows import Row

GENERATED_NOISES = 12
LEVEL_FRAME = 320
# Frames this far below the mean power are pauses, and do not count towards the level.
PAUSE_BELOW = 0.03


@dataclass(frozen=True)
class Noises:
    choices: dict[str, list[str]]  # the ids that "fan" and "tv" can play
    read: Callable[[str], np.ndarray]


def loudest(rows: Sequence[Row]) -> tuple[Row, np.ndarray]:
    """The loudest channel of one utterance, scaled to a power of 1 outside its pauses."""
    channels = [(row, samples) for row in rows for samples in audio.read_channels(*location(row)).values()]
    row, samples = max(channels, key=lambda channel: float(channel[1].var()))
    if samples.min() == samples.max():
        raise InputError(f"{row['path']}: is silent")
    return row, _levelled(samples)


def noises_for(table: pa.Table | None, name: str, seed: int) -> Noises:
    """The fan plays recordings whose `kind` is fan and the TV the rest; with one kind only, both play all."""
    if table is None:
        generated = list(generate_noises(name, seed, GENERATED_NOISES))
        levelled = {row["id"]: _levelled(samples) for row, samples in generated}
        return Noises(_choices([row for row, _ in generated]), levelled.__getitem__)
    if not len(table):
        raise InputError(f"set '{name}': its set of noises has no recordings")
    rows = {row["id"]: row for row in tabular.rows(table)}
    return Noises(_choices(list(rows.values())), functools.lru_cache(16)(lambda key: loudest([rows[key]])[1]))


def excerpt(noises: Noises, source: str, length: int, rng: np.random.Generator) -> np.ndarray:
    """From a random place in a random recording, which is looped if it ends."""
    choices = noises.choices[source]
    samples = noises.read(choices[rng.integers(len(choices))])
    start = rng.integers(len(samples))
    rest = samples[start : start + length]
    return np.concatenate([rest, np.resize(samples[:length], length - len(rest))])


def _choices(rows: list[Row]) -> dict[str, list[str]]:
    fans = sorted(row["id"] for row in rows if row.get("kind") == "fan")
    others = sorted(row["id"] for row in rows if row.get("kind") != "fan")
    return {"fan": fans or others, "tv": others or fans}


def _levelled(samples: np.ndarray) -> np.ndarray:
    centred = samples - samples.mean()
    frames = np.pad(centred, (0, -len(centred) % LEVEL_FRAME)).reshape(-1, LEVEL_FRAME)
    powers = np.square(frames, dtype=np.float64).mean(axis=1)
    return centred / np.float32(np.sqrt(powers[powers >= PAUSE_BELOW * powers.mean()].mean()))
