"""HI-MIA, from https://www.openslr.org/85/.

Qin, Bu and Li, "HI-MIA: A Far-Field Text-Dependent Speaker Verification Database and the Baselines",
ICASSP 2020.
"""

import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from farvox.data.layouts.walk import beside, folders
from farvox.sources.rows import Row
from farvox.sources.text import open_text

log = logging.getLogger(__name__)

EXAMPLE = "train/SPEECHDATA/wav/SV0219/SV0219_6_10_N2631.wav"
NAME = re.compile(
    r"(?P<speaker>SV\d{4})_(?P<point>\d)_(?P<microphone>\d+)_(?P<speed>[SNF])(?P<utterance>\d+)"
)
PARTS = ("train", "dev", "test")
PARTS_WITHOUT_AUDIO = ("filename_mapping",)
SPEEDS = {"S": "slow", "N": "normal", "F": "fast"}
CLOSE_POINT = "7"


def recordings(roots: Sequence[Path]) -> Iterator[Row]:
    new_names = dict(pair for path in _mapping_files(roots) for pair in _pairs(path))
    ungrouped = 0
    for folder in folders(roots):
        found = folder.matches(NAME)
        part = folder.part(PARTS) if found else None
        for name, path in found:
            if part == "test":
                yield _row(name, path, part)
            elif new_name := NAME.fullmatch(new_names.get(name.string, "")):
                yield _row(new_name, path, part)
            else:
                # The old names of one utterance's channels differ in their last number.
                ungrouped += 1
                yield _row(name, path, part) | {"group": name.string}
    if ungrouped:
        log.warning("HI-MIA: %d files are not in filename_mapping; each counts as an utterance", ungrouped)


def _row(name: re.Match[str], path: str, part: str | None) -> Row:
    return {
        "id": name.string,
        "path": path,
        "group": f"{name['speaker']}_{name['point']}_{name['speed']}{name['utterance']}",
        "speaker": name["speaker"],
        "part": part,
        "point": name["point"],
        "device": "close" if name["point"] == CLOSE_POINT else "array",
        "microphone": name["microphone"],
        "utterance": str(int(name["utterance"])),
        "speed": SPEEDS[name["speed"]],
        "content": "text-dependent",
    }


def _mapping_files(roots: Sequence[Path]) -> list[Path]:
    places = [root for root in roots if root.name in PARTS_WITHOUT_AUDIO]
    if len(roots) == 1:
        # Above a downloaded part may lie a mapping that only another study asked for.
        is_top = any((roots[0] / part).is_dir() for part in PARTS)
        near = beside(roots[0], "*filename_mapping*")
        places += [path for path in near if path.is_relative_to(roots[0]) or not is_top]
    files = {path for place in places for path in (place, *place.rglob("*")) if path.is_file()}
    return sorted(path for path in files if path.suffix not in (".gz", ".partial") and path.name[0] != ".")


def _pairs(path: Path) -> Iterator[tuple[str, str]]:
    """Old and new name, whatever folders, suffixes and separators surround them."""
    with open_text(path) as file:
        for line in file:
            names = [name[0] for name in NAME.finditer(line)]
            if len(names) == 2:
                yield names[0], names[1]
