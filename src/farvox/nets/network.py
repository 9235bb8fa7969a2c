"""Frame layers, pooling and segment layers, put together."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from farvox.nets import ecapa, etdnn, resnet, resnet34, tdresnet
from farvox.nets.attention import Attentive
from farvox.nets.convolution import strided
from farvox.nets.layers import Architecture, BatchNorm, scaled
from farvox.nets.pooling import GhostVlad, Pooling, Statistics

ATTENTION_CHANNELS = 128
ARCHITECTURES = {
    "ecapa": ecapa.ARCHITECTURE,
    "etdnn": etdnn.ARCHITECTURE,
    "resnet": resnet.ARCHITECTURE,
    "resnet34": resnet34.ARCHITECTURE,
    "tdresnet": tdresnet.ARCHITECTURE,
}


@dataclass(frozen=True)
class Design:
    architecture: str
    width: float
    pooling: str | None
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
        self.pooling = _pooling(design, architecture, self.frame_layers.outputs)
        pooled_norm = nn.BatchNorm1d(self.pooling.outputs)
        self.pooled_norm = pooled_norm if architecture.normalises_pooled else nn.Identity()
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
        return self.of_pooled(self.pooling(*self.frames(features, lengths)))

    def of_pooled(self, pooled: Tensor) -> Tensor:
        return self.embedding(self.pooled_norm(pooled))

    def frames(self, features: Tensor, lengths: Tensor | None) -> tuple[Tensor, Tensor | None]:
        """What the pooling reads: batch x time x channels, and its lengths."""
        frames = self.frame_layers(self.standardise(features), lengths)
        return frames, strided(lengths, self.frame_layers.stride)


def _pooling(design: Design, architecture: Architecture, channels: int) -> Pooling:
    kind = design.pooling or architecture.pooling
    if kind == "ghostvlad":
        return GhostVlad(channels, design.clusters, design.ghosts)
    if kind == "attentive":
        return Attentive(channels, scaled(ATTENTION_CHANNELS, design.width), architecture.variance_floor)
    return Statistics(channels, architecture.correction, architecture.variance_floor)
