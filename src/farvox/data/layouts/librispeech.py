"""LibriSpeech, from https://www.openslr.org/12/.

Panayotov et al., "Librispeech: An ASR Corpus Based on Public Domain Audio Books", ICASSP 2015.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from farvox.data.layouts.walk import beside, folders
from farvox.sources.rows import Row
from farvox.sources.text import open_text

EXAMPLE = "LibriSpeech/test-clean/2094/142345/2094-142345-0019.flac"
NAME = re.compile(r"(?P<speaker>\d+)-(?P<chapter>\d+)-\d+")
READER = re.compile(r"(?P<speaker>\d+) *\| *(?P<gender>[FM]) *\|")


def recordings(roots: Sequence[Path]) -> Iterator[Row]:
    genders = {speaker: gender for root in roots for speaker, gender in _genders(root)}
    for folder in folders(roots):
        for name, path in folder.matches(NAME):
            if folder.names[:2] == (name["chapter"], name["speaker"]):
                yield {
                    "id": name.string,
                    "path": path,
                    "group": name.string,
                    "speaker": name["speaker"],
                    "part": folder.names[2],
                    "session": name["chapter"],
                    "gender": genders.get(name["speaker"]),
                }


def _genders(root: Path) -> Iterator[tuple[str, str]]:
    for path in beside(root, "SPEAKERS.TXT"):
        with open_text(path) as file:
            for reader in filter(None, map(READER.match, file)):
                yield reader["speaker"], reader["gender"].lower()
