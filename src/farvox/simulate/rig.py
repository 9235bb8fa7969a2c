"""Records a close-talk corpus as FFSVC was recorded: on a phone and on arrays, in noisy rooms."""

import itertools
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from farvox import seeds, tabular
from farvox.audio import RATE
from farvox.data.recordings import LOCATION
from farvox.errors import InputError, listed
from farvox.simulate.acoustics import LENGTH
from farvox.simulate.sounds import Noises, excerpt, loudest, noises_for
from farvox.simulate.studio import DISTANCES, PHONE, heard, sounding, studio
from farvox.simulate.tempo import at_speed
from farvox.sources.rows import Row, as_name

log = logging.getLogger(__name__)

# Each visit's `noise` and the sources that are on.
VISITS = {"S": ("quiet", ()), "T": ("fan", ("fan",)), "F": ("fan and TV", ("fan", "tv"))}
SPEEDS = {"slow": 0.8, "normal": 1.0, "fast": 1.25}
# Direct sound at 1 m, in dB of full scale. For a talker at 60 dB SPL, the self-noise is 30 dB SPL.
LEVELS = {"talker": -42, "fan": -53, "tv": -51}
SELF_NOISE = -72
# A take goes on after the talker stops, as the room rings.
RINGING = RATE // 10


@dataclass(frozen=True)
class Rig:
    distances: Sequence[float]  # metres; 0.25 is the phone, and negative is behind the talker
    positions: int | None  # how many of the arrays record each take; None for all
    visits: int  # takes of each utterance
    rooms: int


def render(
    recordings: pa.Table, noises: pa.Table | None, rig: Rig, name: str, seed: int
) -> Iterator[tuple[Row, np.ndarray]]:
    _check(rig, name)
    playable = noises_for(noises, name, seed)
    for group, rows in itertools.groupby(tabular.rows(recordings), lambda row: row["group"]):
        try:
            row, speech = loudest(list(rows))
        except InputError as error:
            log.warning("Skipped '%s': %s", group, error)
            continue
        kept = {column: value for column, value in row.items() if column not in LOCATION}
        visits = seeds.generator(seed, "visits", name, group).permutation(list(VISITS))
        for visit in visits[: rig.visits].tolist():
            yield from _take(kept, speech, visit, playable, rig, name, seed)


def room_number(row: Row, visit: str, rig: Rig, name: str, seed: int) -> int:
    """Drawn anew for each visit: across visits, one speaker repeats a room just as often as two share one."""
    return seeds.number(seed, "room", name, row.get("speaker") or row["group"], visit) % rig.rooms


def _check(rig: Rig, name: str) -> None:
    if not rig.distances or not set(rig.distances) <= set(DISTANCES):
        raise InputError(
            f"set '{name}': the rig's distances are [{listed(rig.distances)}], "
            f"but must be among {listed(DISTANCES)}"
        )
    if not 1 <= rig.visits <= len(VISITS):
        raise InputError(f"set '{name}': the rig's visits is {rig.visits}, but must be 1 to {len(VISITS)}")


def _take(
    row: Row, speech: np.ndarray, visit: str, noises: Noises, rig: Rig, name: str, seed: int
) -> Iterator[tuple[Row, np.ndarray]]:
    """The utterance said once, into every device at the same time."""
    take = as_name(f"{row['group']}-{name}-{visit}")
    rng = seeds.generator(seed, "take", take)
    noise, sources = VISITS[visit]
    speed = list(SPEEDS)[rng.integers(len(SPEEDS))]
    talker = np.pad(at_speed(speech, SPEEDS[speed]), (LENGTH, RINGING))
    played = {"talker": talker} | {source: excerpt(noises, source, len(talker), rng) for source in sources}
    sounds = {source: sounding(samples * _gain(LEVELS[source])) for source, samples in played.items()}
    place = studio(seed, name, room_number(row, visit, rig, name, seed))

    for distance in _devices(rig, rng):
        channels = heard(place, distance, sounds)[:, : len(talker) - LENGTH]
        group = f"{take}-{distance:g}m"
        hiss = seeds.generator(seed, "self-noise", group).standard_normal(channels.shape, np.float32)
        conditions = {
            "device": "phone" if distance == PHONE else "array",
            "distance": f"{distance:g}",
            "visit": visit,
            "noise": noise,
            "speed": speed,
        }
        for microphone, samples in enumerate(channels + _gain(SELF_NOISE) * hiss, 1):
            identity = {"id": f"{group}-{microphone}", "group": group, "microphone": str(microphone)}
            yield row | conditions | identity, samples


def _devices(rig: Rig, rng: np.random.Generator) -> list[float]:
    arrays = sorted(set(rig.distances) - {PHONE})
    chosen = rng.permutation(arrays)[: rig.positions].tolist()
    return [distance for distance in DISTANCES if distance in rig.distances and distance in (PHONE, *chosen)]


def _gain(decibels: float) -> float:
    return 10 ** (decibels / 20)
