"""A folder of audio files. The top folder of each file's path is its speaker."""

import os
from collections.abc import Iterator
from pathlib import Path

from farvox.sources.rows import Row, tidy

AUDIO_SUFFIXES = (".wav", ".flac", ".ogg", ".opus", ".mp3", ".m4a", ".aac", ".sph", ".aiff")


def audio_files(root: Path) -> Iterator[tuple[str, str]]:
    """The folder, relative to `root`, and the name of each audio file, in a fixed order."""
    seen = set()
    for folder, subfolders, names in os.walk(root, followlinks=True):
        real = os.path.realpath(folder)
        if real in seen:
            subfolders.clear()
            continue
        seen.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        inside = os.path.relpath(folder, root)
        for name in sorted(names):
            if name.lower().endswith(AUDIO_SUFFIXES) and not name.startswith("."):
                yield "" if inside == "." else inside, name


def read(root: Path) -> Iterator[Row]:
    for folder, name in audio_files(root):
        cells = {"path": os.path.join(folder, name), "speaker": folder.split("/")[0]}
        yield tidy(cells, str(root), str(root))
