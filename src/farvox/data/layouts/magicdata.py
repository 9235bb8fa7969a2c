"""MAGICDATA, from https://www.openslr.org/68/.

Magic Data Technology, "MAGICDATA Mandarin Chinese Read Speech Corpus", 2019.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from farvox.data.layouts.walk import folders
from farvox.sources.rows import Row, as_name

EXAMPLE = "train/14_3466/14_3466_20170826171159.wav"
PARTS = ("train", "dev", "test")
SPEAKER = re.compile(r"\d+_\d+")
KNOWN_BAD = {"16_4013_20170819121429", "18_1565_20170712000170"}


def recordings(roots: Sequence[Path]) -> Iterator[Row]:
    for folder in folders(roots):
        if not SPEAKER.fullmatch(speaker := folder.names[0]):
            continue
        part = folder.part(PARTS)
        for stem, path in folder.files.items():
            if stem not in KNOWN_BAD:
                name = as_name(stem)
                yield {"id": name, "path": path, "group": name, "speaker": speaker, "part": part}
