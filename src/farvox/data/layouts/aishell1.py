"""AISHELL-1, from https://www.openslr.org/33/.

Bu et al., "AISHELL-1: An Open-Source Mandarin Speech Corpus and a Speech Recognition Baseline",
O-COCOSDA 2017.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from farvox.data.layouts.walk import folders
from farvox.sources.rows import Row

EXAMPLE = "data_aishell/wav/train/S0002/BAC009S0002W0122.wav, which comes out of wav/S0002.tar.gz"
NAME = re.compile(r"BAC\d+S\d{4}W\d+")


def recordings(roots: Sequence[Path]) -> Iterator[Row]:
    for folder in folders(roots):
        shared = {
            "speaker": folder.names[0],
            "part": "all",
            "split": folder.nearest(("train", "dev", "test")),
        }
        for name, path in folder.matches(NAME):
            yield {"id": name.string, "path": path, "group": name.string, **shared}
