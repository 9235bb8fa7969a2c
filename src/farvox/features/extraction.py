"""Features for every channel of some recordings, into one archive."""

import itertools
import logging
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from farvox import audio, tabular
from farvox.archives.writer import Entry, Writer
from farvox.data.recordings import LOCATION
from farvox.features.channels import Channel, measured_channels
from farvox.features.frontend import Frontend, NoSpeechError, level_of

log = logging.getLogger(__name__)

COLUMNS = {"channel": pa.int32(), "level": pa.float32(), "vad_archive": pa.string(), "vad_offset": pa.int64()}
# Beside a channel with speech, one that is this much fainter, or this steady, holds only hum or hiss.
FAINT_DB = 45
STEADY_DB = 1.0


@dataclass(frozen=True)
class _Stored:
    entry: Entry
    name: str
    energy: np.ndarray | None = None


def extract(recordings: pa.Table, frontend: Frontend, archive: Path, vad_archive: Path) -> pa.Table:
    """Write both archives and return the index. A recording that cannot be used gets a `problem` there."""
    rows = tabular.rows(recordings.select(["id", "group", *LOCATION]))
    channels = measured_channels(rows, frontend)
    with Writer(archive, **COLUMNS) as features, Writer(vad_archive) as decisions:
        for _, group in itertools.groupby(channels, key=lambda channel: channel.row["group"]):
            stored = [_store(channel, frontend, features, decisions) for channel in group]
            if len(stored) > 1:
                _mark_idle(stored)
            for channel in stored:
                features.note(channel.entry)
        index = features.index()
    for problem in index["problem"].drop_null():
        log.warning("%s", problem)
    return tabular.annotate(index, {"frontend": asdict(frontend)})


def _store(channel: Channel, frontend: Frontend, features: Writer, decisions: Writer) -> _Stored:
    entry: Entry = {"id": channel.row["id"], "key": channel.key}
    # Taken away, so that a long recording's frames are freed before writing copies its speech.
    measured, channel.measurement = channel.measurement, None
    if measured is None:
        return _Stored(entry | {"problem": channel.fault}, channel.name)
    try:
        speech = frontend.speech_of(measured)
    except NoSpeechError as cause:
        return _Stored(entry | {"problem": f"{channel.name}: {cause}"}, channel.name)
    entry |= {"seconds": measured.samples / audio.RATE, "channel": channel.number}
    energy = measured.energy
    del measured
    vad = decisions.store(channel.key, speech.voiced)
    entry |= features.store(channel.key, speech.features)
    entry |= {"level": speech.level, "vad_archive": vad["archive"], "vad_offset": vad["offset"]}
    return _Stored(entry, channel.name, energy)


def _mark_idle(group: list[_Stored]) -> None:
    """Level normalisation would lift an idle channel's noise to the loudness of speech."""
    heard = [(channel, channel.energy) for channel in group if channel.energy is not None]
    levels = [level_of(energy) if _varies(energy) else -np.inf for _, energy in heard]
    for (channel, _), level in zip(heard, levels, strict=True):
        if level < max(levels) - FAINT_DB:
            channel.entry["problem"] = f"{channel.name}: holds no speech, unlike another channel"


def _varies(energy: np.ndarray) -> bool:
    return bool(np.std(10 * np.log10(energy + 1e-4 * energy.mean())) > STEADY_DB)
