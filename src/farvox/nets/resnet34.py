"""The r-vector: a ResNet34 over time and frequency.

Zeinali et al., BUT system description to VoxCeleb Speaker Recognition Challenge 2019.
"""

import math

from torch import Tensor

from farvox.nets.convolution import Convolution
from farvox.nets.cpu.batch_norm import Relu
from farvox.nets.layers import Architecture, Block, Layer, Part, Stack, scaled

STEM = 32
# Blocks, channels, the first block's stride.
STAGES = [(3, 32, 1), (4, 64, 2), (6, 128, 2), (3, 256, 2)]


class ImageStack(Stack):
    """Reads features as an image. An output frame is frequency x channels, flattened."""

    def __init__(self, inputs: int, width: float) -> None:
        parts: list[Part] = [_layer(1, scaled(STEM, width))]
        for count, channels, first_stride in STAGES:
            for stride in [first_stride] + [1] * (count - 1):
                parts.append(_basic_block(parts[-1].outputs, scaled(channels, width), stride))
        super().__init__(parts)
        self.outputs *= math.ceil(inputs / self.stride)

    def forward(self, values: Tensor, lengths: Tensor | None, residual: Tensor | None = None) -> Tensor:
        return super().forward(values[..., None], lengths, residual).flatten(2)


def _basic_block(inputs: int, outputs: int, stride: int) -> Block:
    layers = [_layer(inputs, outputs, stride), _layer(outputs, outputs)]
    return Block(layers, None if stride == 1 else _layer(inputs, outputs, stride, kernel=1, relu=None))


def _layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3, relu: Relu = "after") -> Layer:
    return Layer(Convolution(inputs, outputs, kernel, stride, kernel // 2, bias=False), relu)


# The pooling is WeSpeaker's, so that its checkpoints give the same embeddings here.
ARCHITECTURE = Architecture(
    ImageStack, embedding=256, segment_layers=0, standardises=False, correction=1, variance_floor=1e-7
)
