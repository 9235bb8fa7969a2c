"""ST-CMDS, from https://www.openslr.org/38/.

Surfingtech, "ST-CMDS-20170001_1, Free ST Chinese Mandarin Corpus".
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from farvox.data.layouts.walk import folders
from farvox.sources.rows import Row

EXAMPLE = "ST-CMDS-20170001_1-OS/20170001P00001A0119.wav"
# The letter is part of the speaker: P00001A and P00001I are two people.
NAME = re.compile(r"\d{8}(?P<speaker>P\d{5}[A-Z])\d+")


def recordings(roots: Sequence[Path]) -> Iterator[Row]:
    for folder in folders(roots):
        for name, path in folder.matches(NAME):
            yield {"id": name[0], "path": path, "group": name[0], "speaker": name["speaker"], "part": "all"}
