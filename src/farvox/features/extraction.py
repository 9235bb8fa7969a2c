"""Features for every channel of some recordings, into one archive."""

import itertools
import logging
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from farvox import audio, tabular
from farvox.archives.writer import Writer
from farvox.data.recordings import LOCATION, location
from farvox.errors import InputError
from farvox.features.frontend import Frontend, NoSpeechError

log = logging.getLogger(__name__)

# Beside a channel with speech, one that is this much fainter, or this steady, holds only hum or hiss.
FAINT_DB = 45
STEADY_DB = 1.0


@dataclass(frozen=True)
class _Channel:
    entry: dict[str, Any]
    name: str
    level: float
    energy: np.ndarray


def extract(recordings: pa.Table, frontend: Frontend, archive: Path, vad_archive: Path) -> pa.Table:
    """Write both archives and return the index. A recording that cannot be used gets a `problem` there."""
    rows = tabular.rows(recordings.select(["id", "group", *LOCATION]))
    with Writer(archive) as features, Writer(vad_archive) as decisions:
        for _, group in itertools.groupby(rows, key=lambda row: row["group"]):
            channels = [found for row in group for found in _analyse(row, frontend, features, decisions)]
            if len(channels) > 1:
                _mark_idle(channels)
        index = features.index(channel=pa.int32(), vad_archive=pa.string(), vad_offset=pa.int64())
    for problem in index["problem"].drop_null():
        log.warning("%s", problem)
    return tabular.annotate(index, {"frontend": asdict(frontend)})


def _analyse(row: dict[str, Any], frontend: Frontend, features: Writer, decisions: Writer) -> list[_Channel]:
    channels: list[_Channel] = []
    key = row["id"]
    try:
        for turn, (number, blocks) in enumerate(audio.stream(*location(row))):
            key = f"{row['id']}#{number}" if turn else row["id"]
            name = f"{row['path']}, channel {number}" if number else row["path"]
            try:
                found = frontend.analyse(blocks)
            except NoSpeechError as cause:
                features.add_problem(row["id"], key, f"{name}: {cause}")
                continue
            vad = decisions.add(row["id"], key, found.voiced)
            details = {"channel": number, "vad_archive": vad["archive"], "vad_offset": vad["offset"]}
            entry = features.add(
                row["id"], key, found.features, seconds=found.samples / audio.RATE, **details
            )
            channels.append(_Channel(entry, name, found.level, found.energy))
    except InputError as error:
        features.add_problem(row["id"], key, str(error))
    return channels


def _mark_idle(channels: list[_Channel]) -> None:
    """Level normalisation would lift an idle channel's noise to the loudness of speech."""
    varying = [np.std(10 * np.log10(c.energy + 1e-4 * c.energy.mean())) > STEADY_DB for c in channels]
    if not any(varying):
        return
    loudest = max(channel.level for channel in itertools.compress(channels, varying))
    for channel, varies in zip(channels, varying, strict=True):
        if not varies or channel.level < loudest - FAINT_DB:
            channel.entry["problem"] = f"{channel.name}: holds no speech, unlike another channel"
