"""A generated corpus of room impulse responses, for reverberated copies."""

from collections.abc import Iterator

import numpy as np

from farvox import seeds
from farvox.simulate.acoustics import Room, responses
from farvox.sources.rows import Row

# The least and the most of: length, width and height in metres, and RT60 in seconds.
KINDS = {
    "small": ((3, 3, 2.4, 0.2), (6, 5, 3, 0.45)),
    "medium": ((6, 5, 2.8, 0.35), (12, 9, 4, 0.65)),
}
CLEARANCE = 0.5  # metres between the source, the microphone and the walls


def generate_rooms(name: str, seed: int, count: int) -> Iterator[tuple[Row, np.ndarray]]:
    for number in range(count):
        rng = seeds.generator(seed, "room", name, number)
        kind = list(KINDS)[number % len(KINDS)]
        drawn = rng.uniform(*KINDS[kind])
        room = Room(drawn[:3], drawn[3])
        source = microphone = rng.uniform(CLEARANCE, room.size - CLEARANCE)
        while np.linalg.norm(source - microphone) < CLEARANCE:
            microphone = rng.uniform(CLEARANCE, room.size - CLEARANCE)
        (response,) = responses(room, source, microphone[None], rng)
        yield {"id": f"{name}-{number + 1}", "room": kind}, 0.9 * response / np.abs(response).max()
