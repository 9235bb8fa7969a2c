"""Each recording in a room of its own draw, from WAV files to 16-bit audio."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.speed import measure, speech
from benchmarks.speed.measure import Comparison, Cost
from farvox import audio, seeds, tabular

SECONDS = 8  # VoxCeleb's mean
# So many that few are drawn twice, as with RIRS_NOISES. Its small and medium rooms have these lengths.
ROOMS, ROOM_LENGTHS = 4000, (8000, 16000)
TIMED_STARTS = 500
CHECK_EVERY = 10
STUDY = {
    "corpora": {name: {"sheet": f"{name}/sheet.csv"} for name in ("speech", "rooms")},
    "sets": {"wet": {"from": "speech", "augment": {"rooms": "rooms"}}},
}


def run(folder: Path) -> Iterator[Comparison]:
    recordings = speech.write_corpus(folder / "speech", speech.recordings(SECONDS))
    rooms = list(speech.write_corpus(folder / "rooms", responses()).values())
    (folder / "study.json").write_text(json.dumps(STUDY))
    work, peer = f"Reverberation, {speech.HOURS} h", "wav-reverberate, less its process starts"

    jobs = [(path, rooms[_room_drawn_for(key)]) for key, path in recordings.items()]
    (sample,) = speech.write_corpus(folder / "sample", [np.full(2, 0.5)]).values()
    whole = _kaldi(jobs, folder / "kaldi")
    starts = _kaldi([(sample, sample)] * TIMED_STARTS, folder / "starts")
    kaldi = Cost(whole.seconds - starts.seconds * len(jobs) / TIMED_STARTS)

    library = speech.program("reverberate", folder)
    _require_same_audio(folder, "farvox.arrow")
    yield Comparison(f"{work}: library", peer, kaldi, library)

    target = "results/study/data/wet.arrow"
    rules = measure.rules([target, "--configfile", "study.json"], folder)
    _require_same_audio(folder, target)
    yield Comparison(f"{work}: rules", peer, kaldi, rules)


def responses() -> Iterator[np.ndarray]:
    """A direct sound, then noise that falls by 60 dB."""
    rng = np.random.default_rng(1)
    for length in rng.choice(ROOM_LENGTHS, ROOMS):
        delay = rng.integers(40, 400)
        tail = rng.normal(0, 0.05, length - delay - 1) * np.geomspace(1, 1e-3, length - delay - 1)
        response = np.concatenate([np.zeros(delay), [0.9], tail]).reshape(-1, 2)
        # Nothing at 0 or 8 kHz, which Kaldi's convolution mixes up.
        yield (response - response.mean(axis=0)).ravel()


def _room_drawn_for(key: str) -> int:
    """The augmenter's draws: whether to reverberate, then where."""
    rng = seeds.generator(0, f"{key}-wet")
    rng.random()
    return int(rng.integers(ROOMS))


def _kaldi(jobs: list[tuple[Path, Path]], folder: Path) -> Cost:
    folder.mkdir()
    with (folder / "run.sh").open("w") as script:
        for number, (recording, room) in enumerate(jobs):
            print("wav-reverberate", f"--impulse-response='{room}' '{recording}' {number}.wav", file=script)
    return measure.shell("source ./run.sh", folder)


def _require_same_audio(folder: Path, table: str) -> None:
    """Up to a gain: Kaldi sets the power before it cuts the tail off, and farvox after."""
    rows = tabular.read(folder / table).to_pylist()
    for number, row in list(enumerate(rows))[::CHECK_EVERY]:
        (ours,) = audio.read_channels(folder / row["path"], None, row["start"], row["end"]).values()
        theirs, _ = soundfile.read(folder / f"kaldi/{number}.wav")
        # Kaldi rounds towards zero.
        theirs += np.sign(theirs) * 0.5 / audio.FULL_SCALE
        gain = (ours @ theirs) / (theirs @ theirs)
        # Two roundings to 16 bits make 0.41 of a step.
        steps = np.sqrt(np.mean((ours - gain * theirs) ** 2)) * audio.FULL_SCALE
        if not (steps < 0.6 and 0.8 < gain < 1.2):
            raise RuntimeError(f"{row['id']} is {steps:.1f} steps RMS from Kaldi's, at a gain of {gain:.2f}")
