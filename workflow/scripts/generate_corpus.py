from job import outputs, params, wildcards

from collections.abc import Callable
from pathlib import Path

from farvox import tabular
from farvox.data.rendered import write_audio
from farvox.simulate.noises import generate_noises
from farvox.simulate.rooms import generate_rooms
from farvox.simulate.voices import generate_voices

GENERATORS: dict[str, Callable] = {
    "voices": generate_voices,
    "rooms": generate_rooms,
    "noises": generate_noises,
}

generated = GENERATORS[params.kind](wildcards.set, params.seed, **params.settings)
tabular.write(Path(outputs.table), write_audio(Path(outputs.audio), generated))
