"""CN-Celeb1, from https://www.openslr.org/82/.

Fan et al., "CN-Celeb: A Challenging Chinese Speaker Recognition Dataset", ICASSP 2020.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from farvox.data.layouts.walk import Folder, beside, folders
from farvox.errors import InputError
from farvox.sources.rows import Row
from farvox.sources.text import words_by_line

EXAMPLE = "CN-Celeb_flac/data/id00000/singing-01-001.flac"
SPEAKER = re.compile(r"id00\d{3}")
EVAL_NAME = re.compile(rf"(?P<speaker>{SPEAKER.pattern})-(?P<clip>.+)")
CLIP = re.compile(r"(?P<session>(?P<genre>\w+)-\d+)-\d+")


def recordings(roots: Sequence[Path]) -> Iterator[Row]:
    lists = [path for root in roots for path in beside(root, "dev/dev.lst")]
    dev_speakers = {words[0] for path in lists for _, words in words_by_line(path)}
    for folder in folders(roots):
        if folder.names[0] in ("enroll", "test"):
            for name, path in folder.matches(EVAL_NAME):
                yield _row(name.string, path, name["speaker"], name["clip"], split=folder.names[0])
        elif _is_dev(folder, dev_speakers):
            speaker = folder.names[0]
            for clip, path in folder.files.items():
                yield _row(f"{speaker}/{clip}", path, speaker, clip, split="dev")


def _is_dev(folder: Folder, dev_speakers: set[str]) -> bool:
    """data/ holds the eval speakers too."""
    if not dev_speakers and SPEAKER.fullmatch(folder.names[0]):
        cause = "found no dev/dev.lst, which tells the training speakers from those of the trials"
        raise InputError(f"{folder.path}: {cause}; set `root` to the folder that holds data, dev and eval")
    return folder.names[0] in dev_speakers


def _row(name: str, path: str, speaker: str, clip: str, split: str) -> Row:
    row = {"id": name, "path": path, "group": name, "speaker": speaker, "part": "all", "split": split}
    if parts := CLIP.fullmatch(clip):
        # Each folder numbers its sessions from 01.
        row |= {"genre": parts["genre"], "session": f"{speaker}/{parts['session']}"}
    return row
