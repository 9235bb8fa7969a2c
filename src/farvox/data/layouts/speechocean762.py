"""speechocean762, from https://www.openslr.org/101/. Its children are left out.

Zhang et al., "speechocean762: An Open-Source Non-Native English Speech Corpus for Pronunciation
Assessment", Interspeech 2021.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from farvox.data.layouts.walk import beside, folders
from farvox.errors import InputError
from farvox.sources.rows import Row
from farvox.sources.text import words_by_line

EXAMPLE = "speechocean762/WAVE/SPEAKER0001/000010011.WAV"
SPEAKER = re.compile(r"SPEAKER(\d+)")
ADULT_AGE = 18


def recordings(roots: Sequence[Path]) -> Iterator[Row]:
    people = {number: facts for root in roots for number, facts in _people(root)}
    for folder in folders(roots):
        if not (speaker := SPEAKER.fullmatch(folder.names[0])):
            continue
        if speaker[1] not in people:
            raise InputError(f"{folder.path}: found no age for this speaker in train/spk2age or test/spk2age")
        facts = people[speaker[1]]
        if int(facts["age"]) < ADULT_AGE:
            continue
        for stem, path in folder.files.items():
            # A bare number could be another corpus's id.
            name = f"{speaker[0]}/{stem}"
            yield {"id": name, "path": path, "group": name, "speaker": speaker[0], "part": "all", **facts}


def _people(root: Path) -> Iterator[tuple[str, Row]]:
    for path in beside(root, "*/spk2age"):
        genders = {words[0]: words[-1] for _, words in words_by_line(path.with_name("spk2gender"))}
        for line, words in words_by_line(path):
            if len(words) != 2 or not words[1].isdecimal():
                raise InputError(f"{path}, line {line}: expected a speaker and an age in years")
            yield words[0], {"age": words[1], "gender": genders.get(words[0]), "split": path.parent.name}
