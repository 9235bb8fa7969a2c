"""Seconds a frame for each case, with the trainer's own loading and steps."""

import time
from contextlib import closing
from pathlib import Path

# Before torch, as in the workflow's scripts.
import pyarrow  # noqa: F401
import torch

from benchmarks.speed.step_timing import DEVICE, ON_GPU, SPEAKERS, seconds_per_frame, time_cases
from farvox.allocator import keep_freed_memory
from farvox.data.recordings import from_rows
from farvox.features.extraction import extract
from farvox.features.frontend import Frontend
from farvox.sources import sheet
from farvox.study.schema import defaults
from farvox.training.feeds import feeds_of
from farvox.training.run import Run
from farvox.training.team import Team

STEPS = 10**6
AUGMENT = {"rooms": "rooms", "noises": [{"set": "noises"}]}


def recordings(name):
    rows = enumerate(sheet.read(Path(name, "sheet.csv")))
    return from_rows(row | {"speaker": str(number % SPEAKERS)} for number, row in rows)


def timed(case):
    sets = {name: recordings(name) for name in (case["corpus"], "rooms", "noises")}
    normalise = "mean" if case["normalise"] else "none"
    frontend = defaults("frontend", bins=case["bins"], pitch=False, normalise=normalise)
    speech, archives = sets[case["corpus"]], (Path("features.ark"), Path("vad.ark"))
    extract(speech[:1], Frontend(**frontend), *archives)
    began = time.process_time()
    features = extract(speech, Frontend(**frontend), *archives)
    preparation = (time.process_time() - began) / features["frames"].to_numpy().sum()

    objective = {"set": case["corpus"], "loss": "aam_softmax", "augment": AUGMENT}
    training = {"steps": STEPS, "batch": case["batch"], "crop": [case["crop"]] * 2}
    system = defaults("system", network=case["network"], objectives=[objective], training=training)
    system["frontend"] = frontend
    feeds = feeds_of(system, sets, {case["corpus"]: features}, seed=0)
    torch.compiler.reset()
    *_, trainer = Run(system, feeds, None, 0, Path(), case["workers"], bool).prepare(Team(DEVICE))
    with closing(trainer.steps.load(range(STEPS), case["workers"])) as loaded:
        steps = (trainer.step(step, batches) for step, batches in enumerate(loaded))
        # The pass that finds the speech and the levels serves all epochs. On a cluster it needs no GPU.
        return seconds_per_frame(steps, case) + (0 if ON_GPU else preparation / system["training"]["epochs"])


if __name__ == "__main__":
    keep_freed_memory()
    time_cases(timed)
