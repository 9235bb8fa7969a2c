"""From a system's settings and data to its model, training only what has not been trained."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import torch

from farvox import seeds, stored
from farvox.allocator import keep_all_freed_memory
from farvox.devices import first_device
from farvox.errors import InputError
from farvox.nets.model import Model
from farvox.nets.network import Design, Network
from farvox.training.batches import Feed
from farvox.training.checkpoints import run_folder
from farvox.training.continuation import continue_classifier
from farvox.training.feeds import feeds_of
from farvox.training.identity import digest, identity
from farvox.training.interruptions import claimed, stop_requests
from farvox.training.launch import launch
from farvox.training.learner import Learner
from farvox.training.loading import Steps
from farvox.training.losses import build_loss, needs_speakers
from farvox.training.progress import as_csv
from farvox.training.schedule import Schedule
from farvox.training.team import Team
from farvox.training.trainer import Trainer

log = logging.getLogger(__name__)

MODEL, HISTORY, CHECKPOINT = "model.safetensors", "history.csv", "checkpoint.safetensors"

# By key, each with its speakers.
Classifiers = dict[str, tuple[torch.nn.Module, list[str]]]


def train_system(
    system: Mapping[str, Any],
    recordings: Mapping[str, pa.Table],
    features: Mapping[str, pa.Table],
    start: Path | None,
    runs: Path,
    *,
    seed: int,
    code: str,
    workers: int,
    gpus: int = 0,
    processes: int = 1,
) -> Path:
    """The folder under `runs` that holds MODEL and HISTORY. `recordings` and `features` are by set name.

    There is a process for each GPU, or else so many `processes`. Each has `workers` loader processes.
    """
    device, processes = first_device(gpus), gpus or processes
    feeds = feeds_of(system, recordings, features, seed)
    if small := [feed.size for feed in feeds if feed.size < processes]:
        raise InputError(f"A batch of {small[0]} cannot be shared among {processes} devices; raise `batch`")
    settings = identity(system, [feed.examples for feed in feeds], recordings, start)
    with claimed(runs) as is_replaced:
        folder = run_folder(runs, {"seed": seed, "code": code, **settings})
        if (folder / MODEL).exists():
            log.info("Already trained in %s", folder)
        else:
            launch(Run(system, feeds, start, seed, folder, workers, is_replaced).train, device, processes)
    return folder


@dataclass(frozen=True)
class Run:
    system: Mapping[str, Any]
    feeds: Sequence[Feed]
    start: Path | None
    seed: int
    folder: Path
    workers: int
    is_replaced: Callable[[], bool]

    def train(self, team: Team) -> None:
        model, classifiers, trainer = self.prepare(team)
        history = []
        if trainer:
            with stop_requests(self.is_replaced) as stop_request:
                history = trainer.train(self.workers, stop_request)
        if team.leads:
            stored.write_whole(self.folder / HISTORY, as_csv(history))
            if classifiers:
                # Any earlier ones no longer fit the network.
                states = {key: loss.state_dict() for key, (loss, _) in classifiers.items()}
                speakers = {key: names for key, (_, names) in classifiers.items()}
                model = replace(model, classifiers=states, speakers=speakers)
            model.save(self.folder / MODEL)
            (self.folder / CHECKPOINT).unlink(missing_ok=True)

    def prepare(self, team: Team) -> tuple[Model, Classifiers, Trainer | None]:
        """The model, its classifiers, and their trainer unless there is no objective."""
        if team.on_gpu:
            # There are few lengths of crop, so cuDNN can try its algorithms on each.
            torch.backends.cudnn.benchmark = True
        else:
            keep_all_freed_memory()
        torch.manual_seed(seeds.number(self.seed, "weights"))
        model, objectives = self._first_model(), self.system["objectives"]
        network = model.network.to(team.device)
        losses, classifiers = [], {}
        for objective, feed in zip(objectives, self.feeds, strict=True):
            speakers = feed.speakers
            losses.append(loss := build_loss(objective, network.outputs, len(speakers)).to(team.device))
            if needs_speakers(objective):
                key = f"{objective['loss']}-{digest(str(speakers).encode())}"
                if self.start:
                    continue_classifier(loss, key, model, feed, self.seed)
                classifiers[key] = loss, speakers
        if not objectives:
            return model, classifiers, None

        if isinstance(network.pooled_norm, torch.nn.BatchNorm1d) and self._fewest_crops(team) < 2:
            raise InputError(f"ECAPA-TDNN needs two crops on each of {team.size} devices; raise `batch`")
        # A team waits for the gradient of every weight that wants one.
        network.top.requires_grad_(bool(classifiers))
        learner = Learner(network, losses, [objective["weight"] for objective in objectives], team)
        steps = Steps(self.feeds, Schedule(**self.system["training"]), self.seed, team)
        return model, classifiers, Trainer(learner, steps, self.folder / CHECKPOINT)

    def _fewest_crops(self, team: Team) -> int:
        return sum(feed.size // team.size * feed.segments for feed in self.feeds)

    def _first_model(self) -> Model:
        dimensions = [feed.examples.entries.dimension for feed in self.feeds]
        if self.start:
            model = Model.load(self.start)
            model.require_frontend(self.system["frontend"], self.start)
        else:
            network = Network(Design(**self.system["network"]), dimensions[0])
            model = Model(network, self.system["frontend"], {})
        for dimension in dimensions:
            if dimension != model.network.inputs:
                raise InputError(f"The network reads {model.network.inputs} values a frame, not {dimension}")
        return model
