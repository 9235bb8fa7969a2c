"""VoxCeleb2, from https://www.robots.ox.ac.uk/~vgg/data/voxceleb/.

Chung, Nagrani and Zisserman, "VoxCeleb2: Deep Speaker Recognition", Interspeech 2018.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from farvox.data.layouts.walk import folders
from farvox.sources.rows import Row

EXAMPLE = "dev/aac/id00012/21Uxsk56VDQ/00001.m4a"
SPEAKER = re.compile(r"id0\d{4}")


def recordings(roots: Sequence[Path]) -> Iterator[Row]:
    # Many copies keep converted files in wav/ beside aac/.
    videos = set()
    for folder in folders(roots):
        video, speaker = folder.names[:2]
        if not SPEAKER.fullmatch(speaker) or (speaker, video) in videos:
            continue
        videos.add((speaker, video))
        # Only the two folders above the speaker count: a video's name can hold any word.
        part = replace(folder, names=folder.names[2:4]).nearest(("dev", "test")) or "dev"
        shared = {"speaker": speaker, "part": part, "session": f"{speaker}/{video}"}
        for stem, path in folder.files.items():
            name = f"{speaker}/{video}/{stem}"
            yield {"id": name, "path": path, "group": name, **shared}
