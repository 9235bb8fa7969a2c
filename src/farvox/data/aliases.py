"""Who is the same person across corpora, and who must therefore stay out of training."""

import dataclasses
import json
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa

from farvox import tabular
from farvox.data.recordings import speaker_column, with_speakers
from farvox.errors import InputError, listed
from farvox.sources.text import open_text

log = logging.getLogger(__name__)

FORMAT_VERSION = 1


@dataclasses.dataclass(frozen=True)
class Aliases:
    excluded: list[str]
    canonical: dict[str, str]

    def save(self, path: Path) -> None:
        path.write_text(json.dumps({"format_version": FORMAT_VERSION, **dataclasses.asdict(self)}, indent=1))

    @classmethod
    def load(cls, path: Path) -> "Aliases":
        stored = json.loads(path.read_text())
        if stored["format_version"] > FORMAT_VERSION:
            raise InputError(f"{path}: format version {stored['format_version']} needs a newer farvox")
        return cls(stored["excluded"], stored["canonical"])

    def apply(self, recordings: pa.Table) -> pa.Table:
        """A training set without the excluded speakers, and with one name for each other person."""
        if "speaker" not in recordings.column_names:
            return recordings
        numbers, distinct = tabular.codes(recordings["speaker"])
        speakers, excluded = distinct.to_pylist(), set(self.excluded)
        kept = np.array([speaker not in excluded for speaker in speakers], bool)[numbers]
        if dropped := sorted(excluded.intersection(speakers)):
            if not kept.any():
                raise InputError(f"the alias file leaves out every speaker of a set: {listed(dropped)}")
            message = "Aliases leave %d speakers (%d recordings) out of training: %s"
            log.info(message, len(dropped), (~kept).sum(), listed(dropped))
        renamed = pa.array([self.canonical.get(speaker, speaker) for speaker in speakers], pa.string())
        return with_speakers(recordings, renamed.take(numbers)).filter(kept)


def speakers_in(tables: Iterable[pa.Table]) -> set[str]:
    return {name for table in tables for name in speaker_column(table).unique().drop_null().to_pylist()}


def resolve_aliases(path: Path, known_speakers: Iterable[str], trial_speakers: Iterable[str]) -> Aliases:
    """`path` has one person a line. Lines that share a name are one person."""
    tested = set(filter(None, trial_speakers))
    known = set(filter(None, known_speakers)) | tested
    people: dict[str, set[str]] = {}
    # A name that no corpus has, or a missing second name, may stand for an anonymous trial speaker.
    suspect = set(tested)
    for names in _lines(path, _spellings(known)):
        suspect |= names if len(names) == 1 else names - known
        person = names.union(*(people.get(name, ()) for name in names))
        people |= dict.fromkeys(person, person)
    if known.isdisjoint(people):
        hint = f"It has: {listed(people, 5) or 'nothing'}. Speakers are named like {listed(sorted(known), 3)}"
        raise InputError(f"{path}: names no speaker of the study's corpora. {hint}")
    # Trial speakers themselves stay, so that a training set with one of them is still refused.
    excluded = {name for name, person in people.items() if person & suspect} & (known - tested)
    canonical = {name: min(person) for name, person in sorted(people.items()) if not person & suspect}
    return Aliases(sorted(excluded), canonical)


def _spellings(known: set[str]) -> dict[str, set[str]]:
    """The speakers that each name can mean. `/name` is a speaker of the user's own lists and no other."""
    meanings = defaultdict(set)
    for speaker in known:
        _, slash, bare = speaker.partition("/")
        meanings[speaker].add(speaker)
        meanings[bare if slash else f"/{speaker}"].add(speaker)
    return meanings


def _lines(path: Path, spellings: Mapping[str, set[str]]) -> Iterator[set[str]]:
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            names = set()
            for word in line.partition("#")[0].replace(",", " ").split():
                meanings = spellings.get(word, {word})
                if len(meanings) > 1:
                    choices = listed(sorted(name if "/" in name else f"/{name}" for name in meanings))
                    raise InputError(f"{path}, line {number}: '{word}' is ambiguous; write one of {choices}")
                names |= meanings
            if names:
                yield names
