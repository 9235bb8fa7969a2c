"""VoxCeleb1, from https://www.robots.ox.ac.uk/~vgg/data/voxceleb/.

Nagrani, Chung and Zisserman, "VoxCeleb: A Large-Scale Speaker Identification Dataset", Interspeech 2017.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from farvox.data.layouts.walk import folders
from farvox.sources.rows import Row

EXAMPLE = "wav/id10270/x6uYqmx31kE/00001.wav"
SPEAKER = re.compile(r"id1\d{4}")
# Dev and test are often unpacked into one folder, so the speaker tells the part.
TEST_SPEAKERS = {f"id{number}" for number in range(10270, 10310)}


def recordings(roots: Sequence[Path]) -> Iterator[Row]:
    for folder in folders(roots):
        video, speaker = folder.names[:2]
        if not SPEAKER.fullmatch(speaker):
            continue
        part = "test" if speaker in TEST_SPEAKERS else "dev"
        # One video can show several speakers.
        shared = {"speaker": speaker, "part": part, "session": f"{speaker}/{video}"}
        for stem, path in folder.files.items():
            name = f"{speaker}/{video}/{stem}"
            yield {"id": name, "path": path, "group": name, **shared}
