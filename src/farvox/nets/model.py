"""A trained network on disk, with the front end that it must be fed by."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch

from farvox import stored
from farvox.errors import InputError
from farvox.nets.network import Design, Network


@dataclass(frozen=True)
class Model:
    network: Network
    frontend: Mapping[str, Any]
    # By a digest of their speakers, so that training can be continued.
    classifiers: Mapping[str, Mapping[str, torch.Tensor]]
    # The names of each classifier's rows.
    speakers: Mapping[str, list[str]] = field(default_factory=dict)

    def require_frontend(self, frontend: Mapping[str, Any], place: object) -> None:
        differences = [
            f"{name} is {frontend.get(name)}, not {self.frontend.get(name)}"
            for name in sorted({*frontend, *self.frontend})
            if frontend.get(name) != self.frontend.get(name)
        ]
        if differences:
            raise InputError(f"{place}: was trained on other features: {'; '.join(differences)}")

    def save(self, path: Path) -> None:
        settings = {
            "network": asdict(self.network.design),
            "inputs": self.network.inputs,
            "frontend": self.frontend,
            "speakers": self.speakers,
        }
        arrays = flatten({"network": self.network.state_dict(), **self.classifiers})
        stored.save(path, "model", arrays, settings)

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays, settings = stored.load(path, "model")
        states = unflatten(arrays)
        network = Network(Design(**settings["network"]), settings["inputs"])
        network.load_state_dict(states.pop("network"))
        return cls(network.eval(), settings["frontend"], states, settings["speakers"])


def flatten(states: Mapping[Any, Mapping[str, torch.Tensor]]) -> dict[str, np.ndarray]:
    return {
        f"{part}/{name}": values.cpu().numpy()
        for part, state in states.items()
        for name, values in state.items()
    }


def unflatten(arrays: Mapping[str, np.ndarray]) -> dict[str, dict[str, torch.Tensor]]:
    states: dict[str, dict[str, torch.Tensor]] = {}
    for key, values in arrays.items():
        part, _, name = key.partition("/")
        states.setdefault(part, {})[name] = torch.tensor(values)
    return states
