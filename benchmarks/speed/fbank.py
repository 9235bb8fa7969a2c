"""Fbank alone, from samples in memory to features in memory. Imports are left out on both sides.

Each side counts with the faster of one recording a call and a minute of recordings a call.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.speed import speech
from benchmarks.speed.measure import Comparison, Cost


def run(folder: Path) -> Iterator[Comparison]:
    np.save(folder / "minutes.npy", list(speech.recordings(60, hours=0.5)))
    for length in (1, 8, 60):
        speech.program("time_fbank", folder, str(length))
        seconds = json.loads((folder / "seconds.json").read_text())
        ours = Cost(min(seconds.pop("farvox"), seconds.pop("farvox, batched")))
        peer = min(seconds, key=seconds.get)
        yield Comparison(f"Fbank in memory, 30 min of {length} s recordings", peer, Cost(seconds[peer]), ours)
