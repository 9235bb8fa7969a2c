"""The four published networks, and small ones with made-up features to train on."""

import numpy as np
import torch

from farvox import tabular
from farvox.archives.writer import Writer
from farvox.data.recordings import from_rows
from farvox.nets.network import Design, Network
from farvox.study.schema import defaults
from farvox.training.run import train_system

PUBLISHED = {
    "E-TDNN": {"architecture": "etdnn"},
    "ResNet": {"architecture": "resnet"},
    "TDResNet": {"architecture": "tdresnet"},
    "TDResNet-G": {"architecture": "tdresnet", "pooling": "ghostvlad"},
}
FRONTEND = defaults("frontend")


def network(name, width=1):
    torch.manual_seed(0)
    return Network(Design(**defaults("system", network=PUBLISHED[name] | {"width": width})["network"]), 43)


def weathered(name, width=0.0625):
    """In evaluation mode, with batch norms that scale and shift, as trained ones do."""
    built = network(name, width)
    for norm in built.frame_layers.modules():
        if isinstance(norm, torch.nn.BatchNorm2d):
            torch.nn.init.uniform_(norm.weight, 1, 2)
            torch.nn.init.uniform_(norm.bias, 0.2, 0.5)
    built.standardise.running_mean += 0.5
    return built.eval()


def write_features(path, matrices, frontend=FRONTEND):
    with Writer(path) as writer:
        for name, matrix in matrices.items():
            writer.add(name.partition("#")[0], name, matrix, seconds=len(matrix) / 100)
        return tabular.annotate(writer.index(), {"frontend": frontend})


def speakers_set(folder, speakers=6, utterances=8):
    """Recordings and features in which each speaker has a mean of their own."""
    rng = np.random.default_rng(0)
    means = rng.standard_normal((speakers, 43))
    matrices = {
        f"s{speaker}-{utterance}": means[speaker] + rng.standard_normal((rng.integers(15, 90), 43))
        for speaker in range(speakers)
        for utterance in range(utterances)
    }
    recordings = from_rows({"id": name, "speaker": name.partition("-")[0]} for name in matrices)
    return recordings, write_features(folder / "features.ark", matrices)


def train(runs, data, *, start=None, frontend=FRONTEND, loss="am_softmax", objectives=None, **settings):
    """The run's folder. `settings` are train_system's, and those under `training`."""
    torch.set_num_threads(1)
    usual = {"seed": 0, "workers": 0, "gpus": 0, "processes": 1}
    options = {name: settings.pop(name, value) for name, value in usual.items()}
    system = defaults(
        "system",
        network={"architecture": "etdnn", "width": 0.03125},
        objectives=objectives or [{"set": "train", "loss": loss}],
        training={"steps": 40, "batch": 8, "crop": [20, 50], "validation": 0.2} | settings,
    )
    recordings, features = ({"train": table} for table in data)
    system["frontend"] = frontend
    return train_system(system, recordings, features, start, runs, code="", **options)
