"""Joins the short clips of one recording session. Speaker labels play no part in which are joined."""

import itertools
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from farvox import audio, tabular
from farvox.data.recordings import SOURCE_SEPARATOR, location, speaker_column, without_speakers
from farvox.data.rendered import derived, write_audio
from farvox.data.sets import column
from farvox.errors import InputError, listed
from farvox.sources.rows import Row

log = logging.getLogger(__name__)

FRAMES_PER_SECOND = 100

# An utterance's channels, each with its row.
Clip = list[tuple[Row, np.ndarray]]


@dataclass(frozen=True)
class Joiner:
    name: str  # of the set that it makes
    seconds: float
    by: Sequence[str]
    min_frames: int | None

    def write(self, recordings: pa.Table, path: Path, shard: int = 0, shards: int = 1) -> pa.Table:
        """Write the audio of one of `shards` runs of whole sessions, and return its rows."""
        # Picking rows from several chunks would copy the whole table for each session.
        recordings = recordings.combine_chunks()
        sessions = self._sessions(recordings)
        share = sessions[len(sessions) * shard // shards : len(sessions) * (shard + 1) // shards]
        runs = (run for rows in share for run in self._runs(_clips(recordings.take(rows))))
        joined = write_audio(path, (channel for run in self._kept(runs) for channel in self._joined(run)))
        return joined if "speaker" in recordings.column_names else without_speakers(joined)

    def _sessions(self, recordings: pa.Table) -> list[list[int]]:
        """The row numbers of each session. An utterance that has no session stands alone."""
        place = f"sets.{self.name}.join"
        values = zip(*(column(recordings, name, place).to_pylist() for name in self.by), strict=True)
        sessions: dict[tuple | str, list[int]] = defaultdict(list)
        session_of: dict[str, tuple | str] = {}
        for row, (group, value) in enumerate(zip(recordings["group"].to_pylist(), values, strict=True)):
            sessions[session_of.setdefault(group, group if None in value else value)].append(row)

        speakers = tabular.codes(speaker_column(recordings))[0]
        if mixed := [value for value, rows in sessions.items() if np.ptp(speakers[rows])]:
            found = listed(" ".join(map(str, value)) for value in mixed)
            advice = "name columns under `by` that stand for one recording of one person"
            raise InputError(f"{place}: these sessions have several speakers: {found}; {advice}")
        return list(sessions.values())

    def _runs(self, clips: Iterable[Clip]) -> Iterator[list[Clip]]:
        """Neighbours with equally many channels, until long enough. The last run takes what is left."""
        for _, alike in itertools.groupby(clips, key=len):
            complete: list[Clip] = []
            growing: list[Clip] = []
            for clip in alike:
                growing.append(clip)
                if _samples(growing) > self.seconds * audio.RATE:
                    if complete:
                        yield complete
                    complete, growing = growing, []
            yield complete + growing

    def _kept(self, runs: Iterable[list[Clip]]) -> Iterator[list[Clip]]:
        dropped = 0
        for run in runs:
            if _samples(run) * FRAMES_PER_SECOND < (self.min_frames or 0) * audio.RATE:
                dropped += 1
            else:
                yield run
        if dropped:
            log.info("Left out %d utterances of fewer than %d frames", dropped, self.min_frames)

    def _joined(self, run: list[Clip]) -> Iterator[tuple[Row, np.ndarray]]:
        """Named after its first clip. It keeps the conditions that all share, and every clip's source."""
        for number, channel in enumerate(zip(*run, strict=True)):
            rows, pieces = zip(*channel, strict=True)
            first = rows[0]
            shared = {key: value for key, value in first.items() if all(row[key] == value for row in rows)}
            sources = SOURCE_SEPARATOR.join(row["_source"] or row["_origin"] for row in rows)
            identity = {key: first[key] for key in ("id", "group", "_origin")} | {"_source": sources}
            yield derived(shared | identity, self.name, number), np.concatenate(pieces)


def _clips(session: pa.Table) -> Iterator[Clip]:
    for _, rows in itertools.groupby(tabular.rows(session), key=lambda row: row["group"]):
        clip: Clip = []
        for row in rows:
            try:
                clip += [(row, samples) for samples in audio.read_channels(*location(row)).values()]
            except InputError as error:
                log.warning("Left out: %s", error)
        if clip:
            yield clip


def _samples(run: list[Clip]) -> int:
    """An utterance is as long as its shortest channel."""
    return sum(min(len(samples) for _, samples in clip) for clip in run)
