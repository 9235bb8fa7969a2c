"""The r-vector: a ResNet34 over time and frequency.

Zeinali et al., BUT system description to VoxCeleb Speaker Recognition Challenge 2019.
Images are batch x time x frequency x channels.
"""

import math

from torch import Tensor, nn

from farvox.nets.layers import Architecture, scaled

STEM = 32
# Blocks, channels, the first block's stride.
STAGES = [(3, 32, 1), (4, 64, 2), (6, 128, 2), (3, 256, 2)]


class ImageLayer(nn.Module):
    """Convolution over time and frequency, batch norm."""

    def __init__(self, inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> None:
        super().__init__()
        self.reach, self.stride, self.outputs = kernel // 2, stride, outputs
        self.convolution = nn.Conv2d(inputs, outputs, kernel, stride, self.reach, bias=False)
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, image: Tensor, mask: Tensor | None) -> Tensor:
        if mask is not None and self.reach:
            image = image * mask[..., None]
        return self.norm(self.convolution(image.permute(0, 3, 1, 2))).permute(0, 2, 3, 1)


class BasicBlock(nn.Module):
    """Two 3 x 3 layers, with a residual connection."""

    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.stride, self.outputs = stride, outputs
        self.first, self.second = ImageLayer(inputs, outputs, stride=stride), ImageLayer(outputs, outputs)
        nn.init.zeros_(self.second.norm.weight)
        keeps_shape = inputs == outputs and stride == 1
        self.shortcut = None if keeps_shape else ImageLayer(inputs, outputs, 1, stride)

    def forward(self, image: Tensor, mask: Tensor | None) -> Tensor:
        hidden = self.first(image, mask).relu()
        hidden = self.second(hidden, None if mask is None else mask[:, :: self.stride])
        return (hidden + (image if self.shortcut is None else self.shortcut(image, mask))).relu_()


class ImageStack(nn.Module):
    """An output frame has every channel of the lowest frequency, then of the next."""

    def __init__(self, inputs: int, width: float) -> None:
        super().__init__()
        self.stem = ImageLayer(1, channels := scaled(STEM, width))
        self.blocks = nn.ModuleList()
        for count, outputs, first_stride in STAGES:
            for stride in [first_stride] + [1] * (count - 1):
                self.blocks.append(block := BasicBlock(channels, scaled(outputs, width), stride))
                channels = block.outputs
        self.stride = math.prod(stride for _, _, stride in STAGES)
        self.outputs = channels * math.ceil(inputs / self.stride)

    def forward(self, features: Tensor, mask: Tensor | None) -> Tensor:
        image = self.stem(features[..., None], mask).relu()
        for block in self.blocks:
            image = block(image, mask)
            mask = None if mask is None else mask[:, :: block.stride]
        return image.flatten(2)


# As WeSpeaker has it, so that its checkpoints give the same embeddings here.
ARCHITECTURE = Architecture(
    ImageStack, embedding=256, segment_layers=0, standardises=False, correction=1, variance_floor=1e-7
)
