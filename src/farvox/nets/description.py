"""A built network's layers, read from its modules."""

import itertools
from typing import Any

from torch import nn

from farvox.nets.layers import Bottleneck, Layer
from farvox.nets.network import Network
from farvox.nets.pooling import GhostVlad


def describe(network: Network) -> list[dict[str, Any]]:
    """From input to classifier. Blocks of one shape in a row are one entry, with their `count`."""
    entries: list[dict[str, Any]] = [{"part": "input", "channels": [network.inputs], "context": 1}]
    context = 1
    for _, run in itertools.groupby(network.frame_layers, _stage):
        parts = list(run)
        context += 2 * sum(layer.reach for part in parts for layer in _layers(part))
        convolutions = [layer.convolution for layer in _layers(parts[0])]
        entries.append(
            {
                "part": "block" if isinstance(parts[0], Bottleneck) else "frame",
                "count": len(parts),
                "kernels": [convolution.kernel_size[-1] for convolution in convolutions],
                "dilations": [convolution.dilation[-1] for convolution in convolutions],
                "channels": [convolution.out_channels for convolution in convolutions],
                "context": context,
                "weights": sum(map(count_weights, parts)),
            }
        )
    entries.append(_pooling(network.pooling) | {"channels": [network.embedding.in_features]})
    for linear in [network.embedding, *(part for part in network.top if isinstance(part, nn.Linear))]:
        part = "embedding" if linear is network.embedding else "segment"
        entries.append({"part": part, "channels": [linear.out_features], "weights": count_weights(linear)})
    return entries


def _layers(part: nn.Module) -> list[Layer]:
    return [layer for layer in part.modules() if isinstance(layer, Layer)]


def _stage(part: nn.Module) -> object:
    return [layer.outputs for layer in _layers(part)] if isinstance(part, Bottleneck) else part


def _pooling(pooling: nn.Module) -> dict[str, Any]:
    if not isinstance(pooling, GhostVlad):
        return {"part": "statistics", "weights": 0}
    clusters = len(pooling.centres)
    ghosts = pooling.assignment.out_features - clusters
    return {"part": "ghostvlad", "clusters": clusters, "ghosts": ghosts, "weights": count_weights(pooling)}


def count_weights(module: nn.Module) -> int:
    """Without biases and batch norm."""
    return sum(weights.numel() for weights in module.parameters() if weights.ndim > 1)
