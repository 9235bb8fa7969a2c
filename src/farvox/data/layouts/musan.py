"""MUSAN, from https://www.openslr.org/17/.

Snyder, Chen and Povey, "MUSAN: A Music, Speech, and Noise Corpus", arXiv:1510.08484, 2015.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from farvox.data.layouts.walk import folders
from farvox.sources.rows import Row, as_name

EXAMPLE = "musan/noise/free-sound/noise-free-sound-0000.wav"
KINDS = ("music", "noise", "speech")


def recordings(roots: Sequence[Path]) -> Iterator[Row]:
    for folder in folders(roots):
        source, kind = folder.names[:2]
        if kind not in KINDS:
            continue
        for stem, path in folder.files.items():
            name = as_name(f"{kind}/{source}/{stem}")
            shared = {"speaker": None, "part": "all", "kind": kind, "source": source}
            yield {"id": name, "path": path, "group": name, **shared}
