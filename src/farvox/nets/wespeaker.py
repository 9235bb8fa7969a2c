"""A WeSpeaker ResNet34 checkpoint, as a model of farvox's."""

import pickle
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
import yaml
from torch import Tensor

from farvox.errors import InputError, listed
from farvox.nets.model import Model
from farvox.nets.network import Design, Network
from farvox.nets.resnet34 import STAGES

WEIGHTS = ("avg_model.pt", "avg_model")
# What config.yaml may say. For all but the first, it is also what WeSpeaker takes if nothing is said.
SUPPORTED = {
    "model": "ResNet34",
    "model_args.pooling_func": "TSTP",
    "model_args.two_emb_layer": False,
    "dataset_args.frontend": "fbank",
    "dataset_args.resample_rate": 16000,
    "dataset_args.fbank_args.frame_length": 25,
    "dataset_args.fbank_args.frame_shift": 10,
    "dataset_args.cmvn": True,
    "dataset_args.cmvn_args.norm_mean": True,
    "dataset_args.cmvn_args.norm_var": False,
}
BINS = ("model_args.feat_dim", "dataset_args.fbank_args.num_mel_bins")
BLOCKS = [f"layer{stage}.{block}" for stage, (count, *_) in enumerate(STAGES, 1) for block in range(count)]
PARTS = {
    "0.convolution": "conv1",
    "0.norm": "bn1",
    "layers.0.convolution": "conv1",
    "layers.0.norm": "bn1",
    "layers.1.convolution": "conv2",
    "layers.1.norm": "bn2",
    "shortcut.convolution": "shortcut.0",
    "shortcut.norm": "shortcut.1",
    "embedding": "seg_1",
}


def read_checkpoint(folder: Path, frontend: Mapping[str, Any]) -> Model:
    """`frontend` is the one that the study feeds the network with."""
    size = _embedding_size(folder / "config.yaml", frontend["bins"])
    design = Design("resnet34", 1, "statistics", clusters=0, ghosts=0, embedding=size, segment_layers=0)
    network = Network(design, frontend["bins"])
    path = next((folder / name for name in WEIGHTS if (folder / name).is_file()), None)
    if path is None:
        raise InputError(f"{folder}: holds neither {' nor '.join(WEIGHTS)}")
    theirs, ours = _read_tensors(path), network.state_dict()
    _require_same_tensors(path, theirs, {_their_name(name): tensor for name, tensor in ours.items()})

    # Their images are frequency x time, and they flatten a frame channel by channel.
    state = {name: theirs[_their_name(name)] for name in ours}
    state = {name: tensor.mT if tensor.ndim == 4 else tensor for name, tensor in state.items()}
    _, channels, _ = STAGES[-1]
    state["embedding.weight"] = state["embedding.weight"].unflatten(1, (2, channels, -1)).mT.flatten(1)
    network.load_state_dict(state)
    return Model(network.eval(), frontend, {})


def _embedding_size(path: Path, bins: int) -> int:
    """Refuses a config that describes another network, or other features."""
    try:
        config = _flattened(yaml.safe_load(path.read_bytes()))
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"{path}: not a readable YAML file ({error})") from error
    size = config.get("model_args.embed_dim")
    if not ("model" in config and BINS[0] in config and isinstance(size, int) and size > 0):
        raise InputError(f"{path}: not a WeSpeaker config, which gives model, feat_dim and embed_dim")
    faults = [
        f"{name} is {config[name]}, but farvox reads only {value}"
        for name, value in SUPPORTED.items()
        if config.get(name, value) != value
    ]
    faults += [
        f"{name} is {config[name]}, but the study's front end has `bins: {bins}`"
        for name in BINS
        if config.get(name, bins) != bins
    ]
    if faults:
        raise InputError(f"{path}: {'; '.join(faults)}")
    return size


def _flattened(settings: Any, place: str = "") -> dict[str, Any]:
    if not isinstance(settings, dict):
        return {place[1:]: settings}
    parts = [_flattened(value, f"{place}.{key}") for key, value in settings.items()]
    return {name: value for part in parts for name, value in part.items()}


def _read_tensors(path: Path) -> dict[str, Tensor]:
    """Without the classifier, whose speakers have no names."""
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
    # What a damaged file raises depends on where the damage is.
    except Exception as error:
        call = re.search(r"GLOBAL (\S+)", str(error)) if isinstance(error, pickle.UnpicklingError) else None
        cause = f"asks to run {call[1]}, so it was not loaded" if call else "not a readable PyTorch file"
        raise InputError(f"{path}: {cause}") from error
    if not (isinstance(state, dict) and all(isinstance(tensor, Tensor) for tensor in state.values())):
        raise InputError(f"{path}: not a flat dictionary of tensors")
    return {name: tensor for name, tensor in state.items() if not str(name).startswith("projection.")}


def _require_same_tensors(path: Path, found: Mapping[str, Tensor], wanted: Mapping[str, Tensor]) -> None:
    shared = [name for name in wanted if name in found]
    faults = {
        "missing": [name for name in wanted if name not in found],
        "unexpected": [name for name in found if name not in wanted],
        "of another shape": [name for name in shared if found[name].shape != wanted[name].shape],
        "not finite": [name for name in shared if not found[name].isfinite().all()],
    }
    if described := [f"{fault}: {listed(names)}" for fault, names in faults.items() if names]:
        raise InputError("\n  ".join([f"{path}: not the ResNet34 that config.yaml describes", *described]))


def _their_name(name: str) -> str:
    module, _, tensor = name.removeprefix("frame_layers.").rpartition(".")
    if module in PARTS:
        return f"{PARTS[module]}.{tensor}"
    block, _, part = module.partition(".")
    return f"{BLOCKS[int(block) - 1]}.{PARTS[part]}.{tensor}"
