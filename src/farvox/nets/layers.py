"""What the one-dimensional networks are made of.

Frames are batch x time x channels. A mask is batch x time x 1, and 1 on real frames.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from torch import Tensor, nn


@dataclass(frozen=True)
class Architecture:
    # From the number of inputs and the width. The module has `outputs` values for every `stride` frames.
    frame_layers: Callable[[int, float], nn.Module]
    embedding: int = 512
    segment_layers: int = 1
    standardises: bool = True
    # Of statistics pooling: 1 makes the variance unbiased.
    correction: int = 0
    variance_floor: float = 1e-5


def as_image(frames: Tensor) -> Tensor:
    """Batch x channels x 1 x time, stored channels last: torch's fastest convolution on a CPU."""
    return frames[:, None].permute(0, 3, 1, 2)


def as_frames(image: Tensor) -> Tensor:
    return image.permute(0, 2, 3, 1).squeeze(1)


def scaled(channels: int, width: float) -> int:
    return max(1, round(channels * width))


class Layer(nn.Module):
    """Convolution over time, ReLU, batch norm."""

    def __init__(self, inputs: int, outputs: int, kernel: int = 1, dilation: int = 1) -> None:
        super().__init__()
        self.reach = dilation * (kernel - 1) // 2
        self.convolution = nn.Conv2d(
            inputs, outputs, (1, kernel), padding=(0, self.reach), dilation=(1, dilation)
        )
        self.norm = nn.BatchNorm2d(outputs)
        self.outputs = outputs

    def forward(self, frames: Tensor, mask: Tensor | None) -> Tensor:
        # Past a recording's end the kernel must see zeros, as it would if the recording were alone.
        if mask is not None and self.reach:
            frames = frames * mask
        return as_frames(self.norm(self.convolution(as_image(frames)).relu_()))


class Stack(nn.ModuleList):
    stride = 1

    def __init__(self, parts: Sequence["Layer | Bottleneck"]) -> None:
        super().__init__(parts)
        self.outputs: int = parts[-1].outputs

    def forward(self, frames: Tensor, mask: Tensor | None) -> Tensor:
        for part in self:
            frames = part(frames, mask)
        return frames


class Bottleneck(nn.Module):
    """Kernels 1, 3 and 1, with a residual connection."""

    def __init__(self, inputs: int, inner: int, outputs: int) -> None:
        super().__init__()
        layers = [Layer(inputs, inner), Layer(inner, inner, kernel=3), Layer(inner, outputs)]
        # A block that starts as its shortcut alone trains far faster. Goyal et al., 2017.
        nn.init.zeros_(layers[-1].norm.weight)
        self.layers = Stack(layers)
        self.shortcut = nn.Identity() if inputs == outputs else nn.Conv2d(inputs, outputs, 1, bias=False)
        self.outputs = outputs

    def forward(self, frames: Tensor, mask: Tensor | None) -> Tensor:
        return self.layers(frames, mask) + as_frames(self.shortcut(as_image(frames)))


def time_delay_layers(inputs: int, shapes: Sequence[tuple[int, int, int]], width: float) -> list[Layer]:
    """From (kernel, dilation, channels) for each layer."""
    layers = []
    for kernel, dilation, channels in shapes:
        layers.append(Layer(inputs, scaled(channels, width), kernel, dilation))
        inputs = layers[-1].outputs
    return layers


def bottlenecks(inputs: int, stages: Sequence[tuple[int, int, int]], width: float) -> list[Bottleneck]:
    """From (blocks, inner channels, output channels) for each stage."""
    blocks = []
    for count, inner, outputs in stages:
        for _ in range(count):
            blocks.append(Bottleneck(inputs, scaled(inner, width), scaled(outputs, width)))
            inputs = blocks[-1].outputs
    return blocks
