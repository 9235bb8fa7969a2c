"""Finds a corpus's files by their names and nearest folders, at whatever depth the root leaves them."""

import itertools
import operator
import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from farvox.errors import InputError
from farvox.sources.folder import audio_files

# How far above a root its corpus may begin, as in train/SPEECHDATA/wav.
LEVELS_ABOVE = 3


@dataclass(frozen=True)
class Folder:
    path: str
    names: tuple[str, ...]  # its own name, then those of the folders above it
    files: dict[str, str]  # paths by name without suffix

    def matches(self, pattern: re.Pattern[str]) -> list[tuple[re.Match[str], str]]:
        return [(match, path) for stem, path in self.files.items() if (match := pattern.fullmatch(stem))]

    def nearest(self, words: Collection[str]) -> str | None:
        """The first of `words` met on the way up, as a folder's name or a word in it: `dev` in `vox2_dev`."""
        for name in map(str.lower, self.names):
            for word in (name, *re.findall("[a-z]+", name)):
                if word in words:
                    return word
        return None

    def part(self, parts: Collection[str]) -> str:
        if part := self.nearest(parts):
            return part
        hint = f"keep it under a folder named one of {', '.join(parts)}"
        raise InputError(f"{self.path}: cannot tell which part of the corpus this is; {hint}")


def folders(roots: Sequence[Path]) -> Iterator[Folder]:
    """Each folder with audio. A file beside its converted copy counts once."""
    for root in roots:
        above = Path(os.path.abspath(root)).parts[::-1][:LEVELS_ABOVE]
        for inside, found in itertools.groupby(audio_files(root), operator.itemgetter(0)):
            prefix = os.path.join(root, inside, "")
            files = {name.rpartition(".")[0]: prefix + name for _, name in found}
            yield Folder(prefix, (*Path(inside).parts[::-1], *above), files)


def beside(root: Path, pattern: str) -> list[Path]:
    """A corpus's lists, which lie near the top of it: up to two levels below `root`, or else above it."""
    below = [path for depth in range(3) for path in root.glob("*/" * depth + pattern)]
    above = (list(parent.glob(pattern)) for parent in Path(os.path.abspath(root)).parents[:LEVELS_ABOVE])
    return sorted(below or next(filter(None, above), []))
