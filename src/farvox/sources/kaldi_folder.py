"""A Kaldi data folder. `utt2X` and `spk2X` files become conditions."""

import re
from collections.abc import Iterator
from pathlib import Path

from farvox.errors import InputError
from farvox.sources.rows import Row, tidy
from farvox.sources.text import refuse_command, words_by_line


def read(folder: Path) -> Iterator[Row]:
    by_utterance = {path.name[4:]: _mapping(path) for path in sorted(folder.glob("utt2*")) if not path.suffix}
    by_speaker = {
        path.name[4:]: _mapping(path)
        for path in sorted(folder.glob("spk2*"))
        if not path.suffix and path.name != "spk2utt"
    }
    speakers = by_utterance.pop("spk", {})
    for place, cells in _utterances(folder):
        speaker = speakers.get(cells["id"], "")
        cells["speaker"] = speaker
        cells |= {column: values.get(speaker, "") for column, values in by_speaker.items()}
        cells |= {column: values.get(cells["id"], "") for column, values in by_utterance.items()}
        # Kaldi's paths start from the folder that it runs in.
        yield tidy(cells, "", place)


def _utterances(folder: Path) -> Iterator[tuple[str, dict[str, str]]]:
    recordings, segments = folder / "wav.scp", folder / "segments"
    if not recordings.exists():
        # Enough for features or embeddings that were made elsewhere.
        yield from ((str(folder), {"id": name}) for name in _mapping(folder / "utt2spk"))
        return
    paths = _mapping(recordings)
    for name, path in paths.items():
        refuse_command(path, f"{recordings}, recording {name}")
    if not segments.exists():
        yield from ((str(recordings), {"id": name, "path": path}) for name, path in paths.items())
        return
    for number, words in words_by_line(segments):
        place = f"{segments}, line {number}"
        if len(words) not in (4, 5):
            raise InputError(f"{place}: expected utterance, recording, start and end")
        if words[1] not in paths:
            raise InputError(f"{place}: recording '{words[1]}' is not in wav.scp")
        cells = dict(zip(("id", "path", "start", "end", "channel"), words, strict=False))
        to_the_end = re.fullmatch(r"-1(\.0*)?", words[3])
        yield place, cells | {"path": paths[words[1]], "end": "" if to_the_end else words[3]}


def _mapping(path: Path) -> dict[str, str]:
    mapping = {}
    for number, (key, *value) in words_by_line(path, splits=1):
        if not value:
            raise InputError(f"{path}, line {number}: '{key}' has no value")
        if key in mapping:
            raise InputError(f"{path}, line {number}: '{key}' is listed twice")
        mapping[key] = value[0]
    return mapping
