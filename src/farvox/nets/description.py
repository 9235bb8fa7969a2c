"""A built network's layers, read from its modules."""

import itertools
from typing import Any

from torch import nn

from farvox.nets.attention import Attentive
from farvox.nets.ecapa import GROUPS, GatedBlock
from farvox.nets.layers import Block, Part
from farvox.nets.network import Network
from farvox.nets.pooling import GhostVlad


def describe(network: Network) -> list[dict[str, Any]]:
    """From input to classifier. Blocks of one shape in a row are one entry, with their `count`."""
    entries: list[dict[str, Any]] = [{"part": "input", "channels": [network.inputs], "context": 1}]
    so_far: list[Part] = []
    for _, run in itertools.groupby(network.frame_layers.parts, _stage):
        so_far += (parts := list(run))
        sizes = {"context": 1 + 2 * _reach(so_far), "weights": sum(map(count_weights, parts))}
        entries.append(_shape(parts[0]) | {"count": len(parts), "stride": parts[0].stride} | sizes)
    entries.append(_pooling(network.pooling) | {"channels": [network.embedding.in_features]})
    for linear in [network.embedding, *(part for part in network.top if isinstance(part, nn.Linear))]:
        part = "embedding" if linear is network.embedding else "segment"
        entries.append({"part": part, "channels": [linear.out_features], "weights": count_weights(linear)})
    return entries


def reach(network: Network) -> int:
    """How many input frames on either side an output frame depends on, other than through overviews."""
    return _reach(network.frame_layers.parts)


def _reach(parts: list[Part]) -> int:
    frames, stride = 0, 1
    for convolution in itertools.chain.from_iterable(map(_path, parts)):
        frames += stride * convolution.dilation[-1] * (convolution.kernel_size[-1] // 2)
        stride *= convolution.stride[-1]
    return frames


def _path(part: Part) -> list[nn.Conv2d]:
    """The convolutions of a layer or block, without its shortcut."""
    layers = part.layers if isinstance(part, Block) else part
    return [module for module in layers.modules() if isinstance(module, nn.Conv2d)]


def _stage(part: Part) -> object:
    return _shape(part) if isinstance(part, Block) else part


def _shape(part: Part) -> dict[str, Any]:
    convolutions = _path(part)
    kind: dict[str, Any] = {"part": "block" if isinstance(part, Block) else "frame"}
    if isinstance(part, GatedBlock):
        # One of the groups stands for them all.
        convolutions, kind = [*convolutions[:2], convolutions[-1]], {"part": "gated", "groups": GROUPS}
    return kind | {
        "kernels": [_kernel(convolution) for convolution in convolutions],
        "dilations": [convolution.dilation[-1] for convolution in convolutions],
        "channels": [convolution.out_channels for convolution in convolutions],
    }


def _kernel(convolution: nn.Conv2d) -> int | str:
    rows, columns = convolution.kernel_size
    return columns if rows == 1 else f"{rows}\N{MULTIPLICATION SIGN}{columns}"


def _pooling(pooling: nn.Module) -> dict[str, Any]:
    if not isinstance(pooling, GhostVlad):
        part = "attentive" if isinstance(pooling, Attentive) else "statistics"
        return {"part": part, "weights": count_weights(pooling)}
    clusters = len(pooling.centres)
    ghosts = pooling.assignment.out_features - clusters
    return {"part": "ghostvlad", "clusters": clusters, "ghosts": ghosts, "weights": count_weights(pooling)}


def count_weights(module: nn.Module) -> int:
    """Without biases and batch norm."""
    return sum(weights.numel() for weights in module.parameters() if weights.ndim > 1)
