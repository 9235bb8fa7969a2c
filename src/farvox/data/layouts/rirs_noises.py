"""RIRS_NOISES, from https://www.openslr.org/28/.

Ko et al., "A Study on Data Augmentation of Reverberant Speech for Robust Speech Recognition", ICASSP 2017.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from farvox.data.layouts.walk import folders
from farvox.sources.rows import Row

EXAMPLE = "RIRS_NOISES/simulated_rirs/smallroom/Room001/Room001-00001.wav"
SIMULATED = {"smallroom": "small", "mediumroom": "medium", "largeroom": "large"}
REAL, POINT_SOURCES = "real_rirs_isotropic_noises", "pointsource_noises"


def recordings(roots: Sequence[Path]) -> Iterator[Row]:
    for folder in folders(roots):
        if not (collection := folder.nearest((*SIMULATED, REAL, POINT_SOURCES))):
            continue
        room = "real" if collection == REAL else SIMULATED.get(collection)
        for stem, path in folder.files.items():
            # Only its name tells a real room's noise from a response.
            kind = "noise" if collection == POINT_SOURCES or "_noise_" in stem else "response"
            # Names repeat between room sizes, and the point sources are MUSAN's files.
            name = f"{collection}/{stem}"
            shared = {"speaker": None, "part": "all", "kind": kind, "room": room}
            yield {"id": name, "path": path, "group": name, **shared}
