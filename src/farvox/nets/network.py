"""Frame layers, pooling and segment layers, put together."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from farvox.nets import etdnn, resnet, tdresnet
from farvox.nets.layers import scaled
from farvox.nets.pooling import GhostVlad, Statistics

ARCHITECTURES = {"etdnn": etdnn, "resnet": resnet, "tdresnet": tdresnet}
SEGMENT_CHANNELS = 512


@dataclass(frozen=True)
class Design:
    architecture: str
    width: float
    pooling: str
    clusters: int
    ghosts: int
    embedding: int | None
    segment_layers: int | None


class Network(nn.Module):
    def __init__(self, design: Design, inputs: int) -> None:
        super().__init__()
        self.design, self.inputs = design, inputs
        self.outputs = size = design.embedding or scaled(SEGMENT_CHANNELS, design.width)
        architecture = ARCHITECTURES[design.architecture]
        # Next to no change for normalised features. Others would leave half the first ReLUs dead.
        self.standardise = nn.BatchNorm2d(inputs, affine=False)
        self.frame_layers = architecture.frame_layers(inputs, design.width)
        channels = self.frame_layers.outputs
        self.pooling = (
            GhostVlad(channels, design.clusters, design.ghosts)
            if design.pooling == "ghostvlad"
            else Statistics(channels)
        )
        self.embedding = nn.Linear(self.pooling.outputs, size)
        # Between the embedding and a classifier, so used in training only.
        self.top = nn.Sequential()
        depth = architecture.SEGMENT_LAYERS if design.segment_layers is None else design.segment_layers
        for layer in range(depth):
            if layer:
                self.top.append(nn.Linear(size, size))
            self.top.extend([nn.ReLU(), nn.BatchNorm1d(size)])
        self.frame_layers.to(memory_format=torch.channels_last)

    def forward(self, features: Tensor, lengths: Tensor | None = None) -> Tensor:
        """Embeddings from batch x time x inputs. Frames past `lengths` have no effect."""
        mask = None
        if lengths is not None:
            times = torch.arange(features.shape[1], device=features.device)
            mask = (times < lengths[:, None])[..., None].to(features.dtype)
        frames = self.standardise(_as_image(features))
        frames = self.frame_layers(frames, None if mask is None else _as_image(mask))
        return self.embedding(self.pooling(frames.permute(0, 2, 3, 1).squeeze(1), mask))


def _as_image(frames: Tensor) -> Tensor:
    return frames[:, None].permute(0, 3, 1, 2)
