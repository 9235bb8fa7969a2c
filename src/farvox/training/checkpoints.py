"""A run's own folder, which Snakemake does not manage and so never deletes."""

import hashlib
import json
import logging
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch

from farvox import stored
from farvox.nets.model import flatten, unflatten

log = logging.getLogger(__name__)


def run_folder(parent: Path, identity: Mapping[str, Any]) -> Path:
    """The folder of the run that `identity` describes: everything that decides the weights."""
    text = json.dumps(identity, indent=1, sort_keys=True)
    folder = parent / hashlib.sha256(text.encode()).hexdigest()[:12]
    if not (folder / "run.json").exists():
        if earlier := sorted(parent.glob("*/run.json"), key=lambda path: path.stat().st_mtime):
            changes = "; ".join(_changes(json.loads(earlier[-1].read_text()), json.loads(text), ""))
            log.warning("Training afresh, as %s. The last run stays in %s", changes, earlier[-1].parent)
        folder.mkdir(parents=True, exist_ok=True)
        stored.write_whole(folder / "run.json", text.encode())
    return folder


def save(
    path: Path, module: torch.nn.Module, optimiser: torch.optim.Optimizer, progress: Mapping[str, Any]
) -> None:
    states = {"module": module.state_dict(), **optimiser.state_dict()["state"]}
    arrays = flatten(states)
    if not all(np.isfinite(values).all() for values in arrays.values()):
        raise FloatingPointError(f"The weights became NaN or infinite by step {progress['step']}")
    stored.save(path, "checkpoint", arrays, progress)


def restore(path: Path, module: torch.nn.Module, optimiser: torch.optim.Optimizer) -> dict[str, Any]:
    arrays, progress = stored.load(path, "checkpoint")
    states = unflatten(arrays)
    module.load_state_dict(states.pop("module"))
    parameters = dict(
        enumerate(parameter for group in optimiser.param_groups for parameter in group["params"])
    )
    # The fused optimiser pairs elements by their place in memory, so a moment needs its weights' layout.
    moments = {
        int(number): {
            name: torch.empty_like(parameters[int(number)]).copy_(values) if values.ndim else values
            for name, values in state.items()
        }
        for number, state in states.items()
    }
    optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
    return progress


def _changes(old: Any, new: Any, name: str) -> Iterator[str]:
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in sorted({*old, *new}):
            yield from _changes(old.get(key), new.get(key), f"{name}.{key}".lstrip("."))
    elif old != new:
        yield f"{name} changed from {old} to {new}"
