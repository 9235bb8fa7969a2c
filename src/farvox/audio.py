"""Decodes audio files to float32 at 16 kHz. Channels are never mixed down."""

import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from farvox.errors import InputError

RATE = 16_000
FULL_SCALE = 32768  # of 16-bit samples
BLOCK_SAMPLES = 1 << 20
AAC_SUFFIXES = (".m4a", ".aac", ".mp4")
# Kaldi's tolerance for a segment that ends after its recording.
OVERSHOOT_SECONDS = 0.5
# An AAC frame overlaps the one before, so decoding starts this much early.
RUN_UP_SECONDS = 0.3


def read(path: str | Path, channel: int | None = None) -> np.ndarray:
    """Samples in [-1, 1] at 16 kHz. A file with several channels needs `channel`, counted from 0."""
    found = read_channels(path, channel)
    if len(found) > 1:
        raise InputError(f"{path}: has {len(found)} channels; choose one with `channel`")
    (samples,) = found.values()
    return samples.clip(-1, 1)


def read_channels(
    path: str | Path, channel: int | None = None, start: float | None = None, end: float | None = None
) -> dict[int, np.ndarray]:
    """The samples of the given channel, or of every one, between two times in seconds."""
    return {number: np.concatenate(list(blocks)) for number, blocks in stream(path, channel, start, end)}


def excerpt(path: str, channel: int, start: float, length: int) -> np.ndarray:
    """`length` samples from `start` seconds on."""
    (samples,) = read_channels(path, channel, start, start + length / RATE).values()
    # Resampling can leave them a sample short or long.
    return samples[:length] if len(samples) >= length else np.pad(samples, (0, length - len(samples)))


def stream(
    path: str | Path, channel: int | None = None, start: float | None = None, end: float | None = None
) -> Iterator[tuple[int, Iterator[np.ndarray]]]:
    """As `read_channels`, but each channel comes in blocks, so that memory is bounded."""
    blocks = _blocks(os.fspath(path), start or 0, end)
    head = list(itertools.islice(blocks, 3))
    if not head:
        raise InputError(f"{path}: holds no samples")
    count = head[0].shape[1]
    if channel is not None and not 0 <= channel < count:
        raise InputError(f"{path}: has no channel {channel}; its channels are 0 to {count - 1}")
    for turn, number in enumerate(range(count) if channel is None else [channel]):
        if turn and len(head) == 3:
            # Too long to keep, so decoded anew for each channel.
            yield number, _column(_blocks(os.fspath(path), start or 0, end), number)
        else:
            yield number, _column(itertools.chain(head, blocks), number)


def _column(blocks: Iterable[np.ndarray], number: int) -> Iterator[np.ndarray]:
    return (np.ascontiguousarray(block[:, number]) for block in blocks)


def _blocks(path: str, start: float, end: float | None) -> Iterator[np.ndarray]:
    """Blocks of samples x channels at 16 kHz, none of them empty."""
    decode = _decode_aac if path.lower().endswith(AAC_SUFFIXES) else _decode
    resampler = None
    seconds = 0.0
    for rate, block in decode(path, start, end):
        seconds += len(block) / rate
        if rate != RATE:
            import soxr

            resampler = resampler or soxr.ResampleStream(rate, RATE, block.shape[1])
            no_samples, block = block[:0], resampler.resample_chunk(block)
        if len(block):
            yield block
    if resampler and len(tail := resampler.resample_chunk(no_samples, last=True)):
        yield tail
    if end is not None and start + seconds < end - OVERSHOOT_SECONDS:
        raise InputError(f"{path}: ends before the segment from {start:g} s to {end:g} s does")


def _decode(path: str, start: float, end: float | None) -> Iterator[tuple[int, np.ndarray]]:
    if path.lower().endswith(".raw"):
        raise InputError(f"{path}: raw samples do not say their rate and format; convert them to WAV")
    try:
        with soundfile.SoundFile(path) as file:
            rate, length = file.samplerate, file.frames
            first = min(round(start * rate), length)
            last = length if end is None else min(round(end * rate), length)
            if first:
                file.seek(first)
            for position in range(first, last, BLOCK_SAMPLES):
                block = _read_block(file, min(BLOCK_SAMPLES, last - position))
                if not len(block):
                    break
                yield rate, block
    except soundfile.LibsndfileError as error:
        cause = f"cannot be decoded ({error.error_string})" if os.path.exists(path) else "no such file"
        raise InputError(f"{path}: {cause}") from error


def _read_block(file: soundfile.SoundFile, length: int) -> np.ndarray:
    if file.subtype == "PCM_16":
        # numpy converts several times faster than libsndfile.
        integers = np.empty((length, file.channels), np.int16)
        return integers[: file.buffer_read_into(integers.data, "int16")] * np.float32(1 / FULL_SCALE)
    block = file.read(length, dtype="float32", always_2d=True)
    if not np.isfinite(block).all():
        raise InputError(f"{file.name}: holds samples that are not finite numbers")
    return block


def _decode_aac(path: str, start: float, end: float | None) -> Iterator[tuple[int, np.ndarray]]:
    import av

    try:
        # An open file, since FFmpeg would take a name with a colon for an address.
        with open(path, "rb") as file, av.open(file, "r") as container:
            position, frames = _aac_frames(container, start, end)
            to_float = av.AudioResampler(format="fltp", frame_size=BLOCK_SAMPLES)
            for frame in itertools.chain(frames, [None]):
                for block in to_float.resample(frame):
                    rate = block.sample_rate
                    last = None if end is None else max(round(end * rate) - position, 0)
                    wanted = block.to_ndarray().T[max(round(start * rate) - position, 0) : last]
                    yield rate, np.ascontiguousarray(wanted)
                    position += block.samples
    except FileNotFoundError as error:
        raise InputError(f"{path}: no such file") from error
    except (av.FFmpegError, OSError, IndexError) as error:
        raise InputError(f"{path}: cannot be decoded ({error})") from error


def _aac_frames(container: Any, start: float, end: float | None) -> tuple[int, Iterable[Any]]:
    """Frames that cover the segment, and the sample at which the first begins."""
    track, frames = container.streams.audio[0], container.decode(audio=0)
    if (opening := next(frames, None)) is None:
        return 0, []
    first = opening
    if start > RUN_UP_SECONDS:
        container.seek(opening.pts + int((start - RUN_UP_SECONDS) / track.time_base), stream=track)
        frames = container.decode(audio=0)
        if (first := next(frames, None)) is None:
            return 0, []
    if end is not None:
        frames = itertools.takewhile(lambda frame: frame.time - opening.time < end + RUN_UP_SECONDS, frames)
    return round((first.time - opening.time) * first.sample_rate), itertools.chain([first], frames)
