"""Frame layers, pooling and segment layers, put together."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from farvox.nets import etdnn, resnet, resnet34, tdresnet
from farvox.nets.convolution import strided
from farvox.nets.layers import BatchNorm, scaled
from farvox.nets.pooling import GhostVlad, Statistics

ARCHITECTURES = {
    "etdnn": etdnn.ARCHITECTURE,
    "resnet": resnet.ARCHITECTURE,
    "resnet34": resnet34.ARCHITECTURE,
    "tdresnet": tdresnet.ARCHITECTURE,
}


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
        architecture = ARCHITECTURES[design.architecture]
        self.outputs = size = design.embedding or scaled(architecture.embedding, design.width)
        # Next to no change for normalised features. Others would leave half the first ReLUs dead.
        standardise = BatchNorm(inputs, affine=False)
        self.standardise = standardise if architecture.standardises else nn.Identity()
        self.frame_layers = architecture.frame_layers(inputs, design.width)
        channels = self.frame_layers.outputs
        self.pooling = (
            GhostVlad(channels, design.clusters, design.ghosts)
            if design.pooling == "ghostvlad"
            else Statistics(channels, architecture.correction, architecture.variance_floor)
        )
        self.embedding = nn.Linear(self.pooling.outputs, size)
        # Between the embedding and a classifier, so used in training only.
        self.top = nn.Sequential()
        depth = architecture.segment_layers if design.segment_layers is None else design.segment_layers
        for layer in range(depth):
            if layer:
                self.top.append(nn.Linear(size, size))
            self.top.extend([nn.ReLU(), nn.BatchNorm1d(size)])
        for weights in self.frame_layers.parameters():
            if weights.ndim == 4:
                weights.data = weights.data.to(memory_format=torch.channels_last)

    def forward(self, features: Tensor, lengths: Tensor | None = None) -> Tensor:
        """Embeddings from batch x time x inputs. Frames past `lengths` have no effect."""
        return self.embedding(self.pooling(*self.frames(features, lengths)))

    def frames(self, features: Tensor, lengths: Tensor | None) -> tuple[Tensor, Tensor | None]:
        """What the pooling reads: batch x time x channels, and its lengths."""
        frames = self.frame_layers(self.standardise(features), lengths)
        return frames, strided(lengths, self.frame_layers.stride)
