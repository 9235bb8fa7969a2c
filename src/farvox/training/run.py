"""From a system's settings and data to its model, training only what has not been trained."""

import csv
import hashlib
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import torch

from farvox import seeds, tabular
from farvox.augment.augmenter import Augmenter
from farvox.errors import InputError
from farvox.features.frontend import Frontend
from farvox.nets.model import Model
from farvox.nets.network import Design, Network
from farvox.training.batches import Feed
from farvox.training.checkpoints import run_folder
from farvox.training.classification import AmSoftmax
from farvox.training.crops import CropSource, StoredCrops, WaveformCrops
from farvox.training.examples import Examples
from farvox.training.losses import build_loss, needs_speakers, segments_of
from farvox.training.schedule import Schedule
from farvox.training.speaker_means import speaker_means
from farvox.training.trainer import Learner, train

log = logging.getLogger(__name__)

MODEL, HISTORY, CHECKPOINT = "model.safetensors", "history.csv", "checkpoint.safetensors"
HISTORY_COLUMNS = [
    "step",
    "epoch",
    "learning_rate",
    "loss",
    "accuracy",
    "validation_loss",
    "validation_accuracy",
]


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
) -> Path:
    """The folder under `runs` that holds MODEL and HISTORY. `recordings` and `features` are by set name."""
    schedule, objectives = Schedule(**system["training"]), system["objectives"]
    names = [objective["set"] for objective in objectives]
    examples = [
        Examples.of(
            name, recordings[name], features[name], schedule.validation, seed, needs_speakers(objective)
        )
        for name, objective in zip(names, objectives, strict=True)
    ]
    identity = {
        "seed": seed,
        "code": code,
        "frontend": system["frontend"],
        "network": _digest(start.read_bytes()) if start else system["network"],
        "training": system["training"],
        "objectives": [
            objective | {"set": found.digest(), "sounds": _sounds_digest(objective, recordings)}
            for objective, found in zip(objectives, examples, strict=True)
        ],
    }
    folder = run_folder(runs, identity)
    if (folder / MODEL).exists():
        log.info("Already trained in %s", folder)
        return folder

    torch.manual_seed(seeds.number(seed, "weights"))
    model = _first_model(system, examples, start)
    feeds = [
        Feed(
            found,
            _source(objective, found, recordings, model),
            schedule,
            seeds.number(seed, place),
            objective["batch"],
            segments_of(objective),
        )
        for place, (objective, found) in enumerate(zip(objectives, examples, strict=True))
    ]
    losses, classifiers = [], {}
    for objective, feed in zip(objectives, feeds, strict=True):
        speakers = feed.examples.speaker_names
        losses.append(loss := build_loss(objective, model.network.outputs, len(speakers)))
        if needs_speakers(objective):
            key = f"{objective['loss']}-{_digest(str(speakers).encode())}"
            if key in model.classifiers:
                loss.load_state_dict(model.classifiers[key])
            elif start and isinstance(loss, AmSoftmax):
                loss.point_at(speaker_means(model.network, feed, seed))
            classifiers[key] = loss

    history = []
    if objectives:
        learner = Learner(model.network, losses, [objective["weight"] for objective in objectives])
        history = train(learner, feeds, schedule, seed, folder / CHECKPOINT, workers)

    with (folder / HISTORY).open("w", newline="") as file:
        writer = csv.DictWriter(file, HISTORY_COLUMNS)
        writer.writeheader()
        writer.writerows(history)
    trained = {key: loss.state_dict() for key, loss in classifiers.items()}
    Model(model.network, model.frontend, {**model.classifiers, **trained}).save(folder / MODEL)
    (folder / CHECKPOINT).unlink(missing_ok=True)
    return folder


def _first_model(system: Mapping[str, Any], examples: list[Examples], start: Path | None) -> Model:
    if start:
        model = Model.load(start)
        model.require_frontend(system["frontend"], start)
    else:
        network = Network(Design(**system["network"]), examples[0].entries.dimension)
        model = Model(network, system["frontend"], {})
    for found in examples:
        if found.entries.dimension != model.network.inputs:
            raise InputError(
                f"The network reads {model.network.inputs} values a frame, not {found.entries.dimension}"
            )
    return model


def _source(
    objective: Mapping[str, Any], examples: Examples, recordings: Mapping[str, pa.Table], model: Model
) -> CropSource:
    if not objective["augment"]:
        return StoredCrops(examples.entries)
    augmenter = Augmenter(recordings, **objective["augment"])
    frontend = Frontend(**model.frontend)
    return WaveformCrops(examples.entries, recordings[objective["set"]], frontend, augmenter)


def _sounds_digest(objective: Mapping[str, Any], recordings: Mapping[str, pa.Table]) -> str | None:
    """Of the audio that on-the-fly augmentation draws on."""
    if not (augment := objective["augment"]):
        return None
    digest = hashlib.sha256()
    for name in filter(None, [augment["rooms"], *(kind["set"] for kind in augment["noises"])]):
        digest.update(str(recordings[name].select(["channel", "start", "end"]).to_pydict()).encode())
        for path in tabular.codes(recordings[name]["path"])[1].to_pylist():
            with Path(path).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
