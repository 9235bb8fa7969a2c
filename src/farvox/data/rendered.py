"""Stores audio that farvox made: many recordings in one file, since clusters dislike small files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import soundfile

from farvox.audio import FULL_SCALE, RATE
from farvox.data.recordings import from_rows
from farvox.sources.rows import Row

LARGEST_SAMPLE = FULL_SCALE - 1
# What `speaker_at` adds to a name, once or more.
SPEED_MARKS = r"(@[0-9.]+x)+$"


def write_audio(path: Path, rendered: Iterable[tuple[Row, np.ndarray]]) -> pa.Table:
    """Write rows' samples (one channel, 16 kHz) end to end; return the rows with their place in the file."""

    def placed(file: soundfile.SoundFile) -> Iterator[Row]:
        position = 0
        for row, samples in rendered:
            # Turned down where it would clip.
            peak = max(float(samples.max()), -float(samples.min()))
            scaled = samples * np.float32(min(FULL_SCALE, LARGEST_SAMPLE / max(peak, 1e-30)))
            file.buffer_write(np.rint(scaled, out=scaled).astype(np.int16).data, "int16")
            start, position = position, position + len(samples)
            yield row | {"path": str(path), "channel": None, "start": start / RATE, "end": position / RATE}

    with soundfile.SoundFile(path, "w", RATE, 1, "PCM_16", format="RF64") as file:
        return from_rows(placed(file))


def speaker_at(speaker: str, speed: float) -> str:
    """At another speed, a voice counts as another speaker's."""
    return speaker if speed == 1 else f"{speaker}@{speed:g}x"


def derived(row: Row, name: str, channel: int = 0) -> Row:
    """The row of a copy made for the set `name`. It keeps its speaker, conditions and origin."""
    return row | {
        "id": f"{row['id']}-{name}{f'-{channel}' if channel else ''}",
        "group": f"{row['group']}-{name}",
    }
