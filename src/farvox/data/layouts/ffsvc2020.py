"""FFSVC 2020, from https://ffsvc.github.io/dataset/ under a signed licence.

Qin et al., "The INTERSPEECH 2020 Far-Field Speaker Verification Challenge", Interspeech 2020.
"""

import re
from collections.abc import Iterator, Sequence
from operator import itemgetter
from pathlib import Path

from farvox.data.layouts import cnceleb1
from farvox.data.layouts.walk import folders
from farvox.sources.rows import Row, as_name

EXAMPLE = "train/T0549/549PCM5M/T0549_549PCM5M_recorded6_0305_normal.wav"
NAME = re.compile(
    r"(?P<take>(?P<visit>[FST])(?P<speaker>\d{4})_\d{3}"
    r"(?P<device>MIC|PCM|PAD|I)(?:(?P<side>[LR]?)(?P<distance>-?[\d.]+)M)?)"
    r"_(?P<microphone>[^_]+)_(?P<utterance>\d+)_(?P<speed>[a-z]+)"
)
ARRAY_MICROPHONE = re.compile(r"_(recorded\d+)")
PARTS = {"train": "train", "dev": "dev", "development": "dev", "eval": "eval", "evaluation": "eval"}
NOISES = {"S": "quiet", "T": "fan", "F": "fan and TV or office"}
DEVICES = {"MIC": "close", "I": "phone", "PAD": "tablet", "PCM": "array"}
SIDES = {"": "centre", "L": "left", "R": "right"}
LAST_TEXT_DEPENDENT, LAST_MIXED = 30, 90


def recordings(roots: Sequence[Path]) -> Iterator[Row]:
    # Each task may bring its own copy of a recording. A full name says that it is the same one.
    in_tasks: set[str] = set()
    for folder in folders(roots):
        is_eval = PARTS.get(folder.nearest(PARTS) or "") == "eval"
        part, rows = None, []
        for stem, path in folder.files.items():
            if name := NAME.fullmatch(stem):
                part = part or PARTS[folder.part(PARTS)]
                if part != "train":
                    if stem in in_tasks:
                        continue
                    in_tasks.add(stem)
                rows.append(_named(name, path, part))
            # Under a root above both, CN-Celeb's eval folder would pass for this corpus's.
            elif is_eval and not cnceleb1.EVAL_NAME.fullmatch(stem):
                rows.append(_anonymous(stem, path))
        # With each group's rows together, the whole table need not be copied to reorder it.
        yield from sorted(rows, key=itemgetter("group"))


def _named(name: re.Match[str], path: str, part: str) -> Row:
    number = int(name["utterance"])
    content = (
        "text-dependent" if number <= LAST_TEXT_DEPENDENT else "mixed" if number <= LAST_MIXED else "free"
    )
    return {
        "id": name.string,
        "path": path,
        "group": f"{name['take']}_{name['utterance']}_{name['speed']}",
        "speaker": name["speaker"],
        "part": part,
        "visit": name["visit"],
        "noise": NOISES[name["visit"]],
        "device": DEVICES[name["device"]],
        "distance": name["distance"],
        "side": SIDES.get(name["side"]),
        "microphone": name["microphone"],
        "utterance": str(number),
        "speed": name["speed"],
        "content": content,
    }


def _anonymous(stem: str, path: str) -> Row:
    name = as_name(stem)
    row = {"id": name, "path": path, "group": ARRAY_MICROPHONE.sub("", name), "speaker": None, "part": "eval"}
    if microphone := ARRAY_MICROPHONE.search(name):
        row |= {"device": "array", "microphone": microphone[1]}
    return row
