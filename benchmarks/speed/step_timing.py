"""Times training steps, alike for farvox and its peer."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import torch

ON_GPU = torch.cuda.is_available()
DEVICE = torch.device("cuda", 0) if ON_GPU else torch.device("cpu")
# On a GPU, enough to compile and to use up the batches that the loaders read meanwhile.
WARM_UP_STEPS, LEAST_SECONDS = (40, 10) if ON_GPU else (1, 1)
SPEAKERS = 100


def clock() -> float:
    if ON_GPU:
        torch.cuda.synchronize()
        return time.perf_counter()
    return time.process_time()


def seconds_per_frame(steps: Iterator[torch.Tensor], case: dict) -> float:
    for _ in range(WARM_UP_STEPS):
        next(steps)
    began, count = clock(), 0
    while not count or clock() - began < LEAST_SECONDS:
        for _ in range(WARM_UP_STEPS):
            loss = next(steps)
            count += 1
    seconds = clock() - began
    if not loss.isfinite().all():
        raise RuntimeError(f"The loss is not finite in {case}")
    return seconds / (count * case["batch"] * case["crop"])


def time_cases(timed: Callable[[dict], float]) -> None:
    Path("seconds.json").write_text(json.dumps([timed(case) for case in json.loads(sys.argv[1])]))
