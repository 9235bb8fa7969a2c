"""Training steps from WAV files, with reverberation and noise on the fly: seconds for an hour of crops.

Start-up and compiling are left out, and each side has its best batch size. On a CPU the figures are CPU
seconds, which loader processes can only raise. On a GPU they are wall seconds, at the best number of loaders.
"""

import itertools
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch.utils.flop_counter import FlopCounterMode

from benchmarks.speed import speech
from benchmarks.speed.measure import Comparison, Cost
from benchmarks.speed.plain_networks import PlainNetwork
from benchmarks.speed.reverberation import responses
from benchmarks.speed.step_timing import DEVICE, ON_GPU
from benchmarks.speed.stopwatch import worker_counts
from farvox.audio import RATE

BINS, HOUR = 40, 360_000
H100_BF16_PEAK = 989e12  # the SXM card's, without sparsity

# The recordings' lengths in seconds, and the crops' in frames. A side's settings are chosen on the first.
LENGTHS = {"8 s": ([8], 300), "1 s": ([1], 98), "mixed": ([1, 1, 2, 4, 8, 15], 200)}
# A network, and the batch sizes in frames to try on a CPU. A step of TDResNet takes 3 ms a frame.
FULL = [
    ({"architecture": "etdnn"}, [2400, 4800]),
    ({"architecture": "resnet"}, [2400, 4800, 9600]),
    ({"architecture": "resnet34"}, [1200, 3600]),
    ({"architecture": "tdresnet"}, [1200, 2400]),
    ({"architecture": "tdresnet", "pooling": "ghostvlad"}, [1200, 2400]),
]
POCKET = [
    ({"architecture": name, "width": width}, [2400, 4800, 9600])
    for name, width in [("etdnn", 0.25), ("resnet", 0.25), ("resnet34", 0.25), ("tdresnet", 0.08)]
]
GPU_BATCHES = [19_200, 38_400, 76_800]


def run(folder: Path) -> Iterator[Comparison]:
    write_inputs(folder)
    yield from compare(folder, FULL if ON_GPU else POCKET + FULL)


def write_inputs(folder: Path) -> None:
    rng = np.random.default_rng(0)
    speech.write_corpus(folder / "rooms", itertools.islice(responses(), 100))
    speech.write_corpus(folder / "noises", (rng.normal(0, 0.05, 5 * RATE) for _ in range(100)))
    for name, (lengths, _) in LENGTHS.items():
        count = (20_000 if ON_GPU else 300) // len(lengths)
        sounds = (speech.recordings(seconds, hours=count * seconds / 3600) for seconds in lengths)
        speech.write_corpus(folder / _corpus(name), itertools.chain(*sounds))


def compare(folder: Path, networks: list[tuple[dict, list[int]]]) -> Iterator[Comparison]:
    for network, batches in networks:
        peer, ours = (_at_its_best(side, folder, network, batches) for side in ("speechbrain", "farvox"))
        for name, (their_case, theirs), (case, seconds) in zip(LENGTHS, peer, ours, strict=True):
            work = f"Training {' '.join(map(str, network.values()))}, {name}"
            yield Comparison(
                f"{work}, batch {case['batch']} ({_rate(case, seconds)})",
                f"SpeechBrain, batch {their_case['batch']}",
                Cost(theirs),
                Cost(seconds),
            )


def _at_its_best(side: str, folder: Path, network: dict, batches: list[int]) -> list[tuple[dict, float]]:
    """The case and its seconds, for each of LENGTHS."""
    first, *others = LENGTHS
    tries = list(itertools.product(GPU_BATCHES if ON_GPU else batches, worker_counts(DEVICE.type)))
    tried = _timed(side, folder, [_case(network, first, *settings) for settings in tries])
    least, best = min(zip(tried, tries, strict=True))
    cases = [_case(network, name, *best) for name in (first, *others)]
    return list(zip(cases, [least, *_timed(side, folder, cases[1:])], strict=True))


def _corpus(lengths: str) -> str:
    return lengths.replace(" ", "")


def _case(network: dict, lengths: str, frames: int, workers: int) -> dict:
    crop = LENGTHS[lengths][1]
    sizes = {"bins": BINS, "crop": crop, "batch": round(frames / crop), "workers": workers}
    # Neither side normalises at pocket width, as in the pocket studies.
    return {"network": network, "corpus": _corpus(lengths), "normalise": "width" not in network, **sizes}


def _timed(side: str, folder: Path, cases: list[dict]) -> list[float]:
    speech.program(f"train_with_{side}", folder, json.dumps(cases))
    return [seconds * HOUR for seconds in json.loads((folder / "seconds.json").read_text())]


def _rate(case: dict, seconds: float) -> str:
    """By the plain network's count of operations."""
    with torch.device("meta"), FlopCounterMode(display=False) as counter:
        network = PlainNetwork(inputs=BINS, **case["network"])
        network(torch.empty(2, case["crop"], BINS)).sum().backward()
    rate = counter.get_total_flops() / (2 * case["crop"]) * HOUR / seconds
    if ON_GPU:
        return (
            f"wall time on {torch.cuda.get_device_name()}: {rate / H100_BF16_PEAK:.0%} of an H100's bf16 peak"
        )
    return f"{rate / 1e9:.0f} GFLOP/s"
