"""What jobs are expected to use. The rates are cautious ones, after those in docs/performance.md."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

# Frames a second on one core at full width, in training. Any other network counts as the slowest.
TRAINING_RATES = {"ecapa": 2200, "etdnn": 2200, "resnet": 4900, "tdresnet": 310}
EXTRACTION_SPEED_UP = 3.5
BYTES_PER_FRAME = 160


@dataclass(frozen=True)
class Cost:
    megabytes: float
    core_seconds: float


def listing(recordings: int) -> Cost:
    """Most of the time goes in asking a shared file system about each file."""
    return Cost(0.0008 * recordings, 0.002 * recordings)


def audio(recordings: int, shards: int) -> Cost:
    """Of one shard. It holds the whole set's table, and works on one recording at a time."""
    return Cost(900 + 0.0004 * recordings, 0.03 * recordings / shards)


def arrays(input_bytes: int) -> Cost:
    """Of a job that holds its inputs, or their like, in memory."""
    return Cost(input_bytes / 1e6, 30 * input_bytes / 1e9)


def training(system: Mapping[str, Any], recordings: Mapping[str, int]) -> Cost:
    """Of one process. `recordings` is by set."""
    schedule, objectives = system["training"], system.get("objectives", [])
    if not objectives:
        return Cost(1000, 0)
    batches = [objective["batch"] or schedule["batch"] for objective in objectives]
    largest = max(recordings[objective["set"]] for objective in objectives)
    steps = schedule["steps"] or schedule["epochs"] * largest / min(batches)
    step_frames = sum(batches) * max(schedule["crop"])
    # TDResNet keeps about 0.4 MB a frame for its backward pass, and 5 M rows take under 2 GB to index.
    megabytes = 1000 + 0.4 * _width(system) * step_frames + 0.0004 * sum(recordings.values())
    return Cost(megabytes, steps * step_frames / _training_rate(system))


def extraction(system: Mapping[str, Any], feature_bytes: int) -> Cost:
    frames = feature_bytes / BYTES_PER_FRAME
    return Cost(1000 + 1500 * _width(system), frames / (EXTRACTION_SPEED_UP * _training_rate(system)))


def _width(system: Mapping[str, Any]) -> float:
    return system.get("network", {}).get("width", 1)


def _training_rate(system: Mapping[str, Any]) -> float:
    architecture = system.get("network", {}).get("architecture")
    return TRAINING_RATES.get(architecture, min(TRAINING_RATES.values())) / _width(system) ** 2
