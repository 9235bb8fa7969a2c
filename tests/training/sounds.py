"""A small set with its audio, for the tests of augmentation on the fly."""

import numpy as np

from farvox.audio import RATE
from farvox.data.recordings import from_rows
from farvox.features.extraction import extract
from farvox.features.frontend import Frontend
from farvox.study.schema import defaults
from farvox.training.feeds import feeds_of
from features.signals import corpus, saved, speech

SECONDS = [0.6, 1, 2.5, 2.7, 6, 9]
ECHOES = {"near": np.eye(1, 900, 30)[0] + 0.5 * np.eye(1, 900, 800)[0], "far": np.geomspace(-1, -1e-3, 3000)}


class Voices:
    def __init__(self, folder, suffix="wav", subtype="FLOAT", **frontend):
        self.frontend = defaults("frontend", pitch=False, **frontend)
        rows = []
        for number, seconds in enumerate(SECONDS):
            # They fade, so that a crop's level is not its recording's.
            samples = speech(seconds, start=10 * number) * np.geomspace(1, 0.1, round(seconds * RATE))
            path = saved(folder / f"{number}.{suffix}", samples, subtype=subtype)
            rows.append({"id": str(number), "speaker": str(number % 2), "path": str(path)})
        hiss = np.random.default_rng(0).normal(0, 0.1, 12 * RATE)
        self.sets = {
            "train": from_rows(rows),
            "rooms": corpus(folder, ECHOES),
            "noises": corpus(folder, {"hiss": hiss}),
        }
        archives = folder / "features.ark", folder / "vad.ark"
        self.features = {"train": extract(self.sets["train"], Frontend(**self.frontend), *archives)}

    def system(self, augment, loss="am_softmax", **training):
        objectives = [{"set": "train", "loss": loss, "augment": augment}]
        network = {"architecture": "etdnn", "width": 0.03125}
        system = defaults("system", network=network, objectives=objectives, training=training)
        return system | {"frontend": self.frontend}

    def feed(self, augment, **settings):
        return feeds_of(self.system(augment, **settings), self.sets, self.features, seed=0)[0]
