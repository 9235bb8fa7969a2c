"""Trains in a process of its own, to be killed, signalled or run as a team: `program.py SETTINGS`."""

import json
import logging
import os
import signal
import sys
import time
from pathlib import Path

import numpy as np
import torch

from farvox import tabular
from farvox.errors import InputError
from farvox.training.crops import StoredCrops
from farvox.training.learner import Learner
from farvox.training.trainer import Trainer
from networks import train

SETTINGS = json.loads(sys.argv[1])
RUNS, DATA = (Path(SETTINGS.pop(name)) for name in ("runs", "data"))
MISHAP, MISHAP_STEP = SETTINGS.pop("mishap", None), 23
RECORDS = SETTINGS.pop("records", False)


def die(*_):
    os.killpg(0, signal.SIGKILL)


def die_with_half_a_file(descriptor):
    os.ftruncate(descriptor, 100)
    die()


def refuse(*_):
    raise InputError("a.ark: cut short")


def strike():
    if MISHAP == "kill":
        die()
    elif MISHAP == "kill while saving":
        os.fsync = die_with_half_a_file
    elif MISHAP == "kill the launcher":
        os.kill(os.getppid(), signal.SIGKILL)
    elif MISHAP == "terminate":
        os.killpg(0, signal.SIGTERM)
    elif MISHAP == "linger":
        print("lingering", flush=True)
        while "Waiting" not in (RUNS / "later.log").read_text():
            time.sleep(0.05)


def record(trainer, step, batches):
    gradients = [
        weights.grad.flatten() for weights in trainer._learner.parameters() if weights.grad is not None
    ]
    np.savez(
        RUNS / f"{trainer._team.rank}-{step}.npz",
        *(features for features, _ in batches),
        rate=trainer._optimiser.param_groups[0]["lr"],
        gradients=torch.cat(gradients),
    )


def watched_step(trainer, step, batches, plain=Trainer.step):
    if step == MISHAP_STEP and trainer._team.leads:
        strike()
    results = plain(trainer, step, batches)
    if RECORDS:
        record(trainer, step, batches)
    return results


def read_on_the_first_process_only(*arguments, plain=StoredCrops.__call__):
    return refuse() if os.environ["RANK"] == "1" else plain(*arguments)


def train_with_fixed_batch_norms(learner, mode=True):
    learner.training = mode
    learner.network.eval()


Trainer.step = watched_step
if RECORDS:
    Learner.train = train_with_fixed_batch_norms
if MISHAP == "bad input":
    StoredCrops.__call__ = read_on_the_first_process_only
logging.basicConfig(format="%(message)s")
logging.getLogger("farvox").setLevel(logging.INFO)
print("started", flush=True)
try:
    train(RUNS, [tabular.read(DATA / f"{name}.arrow") for name in ("recordings", "features")], **SETTINGS)
except InputError as error:
    sys.exit(f"Error: {error}")
