"""What the networks are made of. Channels come last, and `lengths` counts the real frames of each row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from torch import Tensor, nn

from farvox.nets import cpu
from farvox.nets.convolution import Convolution, as_image, shaped_like, strided
from farvox.nets.cpu.batch_norm import Relu, normalise
from farvox.nets.pooling import Pooling


def scaled(channels: int, width: float) -> int:
    return max(1, round(channels * width))


class Part(nn.Module):
    """Called with values and lengths. It gives `outputs` channels for every `stride` frames."""

    outputs: int
    stride = 1


@dataclass(frozen=True)
class Architecture:
    frame_layers: Callable[[int, float], "Stack"]  # from the number of inputs and the width
    embedding: int = 512
    segment_layers: int = 1
    standardises: bool = True
    pooling: str = "statistics"
    normalises_pooled: bool = False
    # Of statistics pooling. A correction of 1 makes the variance unbiased.
    correction: int = 0
    variance_floor: float = 1e-5


class BatchNorm(nn.BatchNorm2d):
    def forward(self, values: Tensor) -> Tensor:
        if cpu.applies(self, values, None):
            return normalise(self, values, bias=None, relu=None, residual=None)
        return shaped_like(values, super().forward(as_image(values)))


class Layer(Part):
    """Convolution, batch norm and any residual, with a ReLU before the batch norm or after all three."""

    def __init__(self, convolution: Convolution, relu: Relu) -> None:
        super().__init__()
        self.outputs, self.stride, self.relu = convolution.out_channels, convolution.stride[0], relu
        self.convolution, self.norm = convolution, BatchNorm(self.outputs)

    def forward(self, values: Tensor, lengths: Tensor | None, residual: Tensor | None = None) -> Tensor:
        if cpu.applies(self, values, lengths):
            product = self.convolution.cpu_product(values, lengths)
            return normalise(self.norm, product, self.convolution.bias, self.relu, residual)
        values = self.convolution(values, lengths)
        values = self.norm(values.relu() if self.relu == "before" else values)
        values = values if residual is None else values + residual
        return values.relu() if self.relu == "after" else values


class Stack(Part):
    """Parts in a row."""

    # Poolings that its parts read the whole recording with, in order.
    overviews: Sequence[Pooling] = ()

    def __init__(self, parts: Sequence[Part]) -> None:
        super().__init__()
        for number, part in enumerate(parts):
            self.add_module(str(number), part)
            self.stride *= part.stride
        self.parts, self.outputs = list(parts), parts[-1].outputs

    def forward(self, values: Tensor, lengths: Tensor | None, residual: Tensor | None = None) -> Tensor:
        """A `residual` goes to the last part."""
        for part in self.parts[:-1]:
            values, lengths = part(values, lengths), strided(lengths, part.stride)
        return self.parts[-1](values, lengths, *([] if residual is None else [residual]))

    def of_chunk(self, values: Tensor, _known: Sequence[Tensor]) -> Tensor:
        """Given the first overviews' results, the frames that the next one reads; given all, the output."""
        return self(values, None)


class Block(Part):
    """Layers with a residual connection. Without a `shortcut`, that is the input as it is."""

    def __init__(self, layers: Sequence[Part], shortcut: nn.Module | None) -> None:
        super().__init__()
        # A block that starts as its shortcut alone trains far faster. Goyal et al., 2017.
        nn.init.zeros_(layers[-1].get_parameter("norm.weight"))
        self.layers, self.shortcut = Stack(layers), shortcut
        self.outputs, self.stride = self.layers.outputs, self.layers.stride

    def forward(self, values: Tensor, lengths: Tensor | None) -> Tensor:
        residual = values if self.shortcut is None else self.shortcut(values, lengths)
        return self.layers(values, lengths, residual)


def time_delay(inputs: int, outputs: int, kernel: int = 1, dilation: int = 1) -> Layer:
    padding = dilation * (kernel // 2)
    return Layer(Convolution(inputs, outputs, (1, kernel), 1, (0, padding), (1, dilation)), relu="before")


def time_delay_layers(inputs: int, shapes: Sequence[tuple[int, int, int]], width: float) -> list[Layer]:
    """From (kernel, dilation, channels) for each layer."""
    layers = []
    for kernel, dilation, channels in shapes:
        layers.append(time_delay(inputs, scaled(channels, width), kernel, dilation))
        inputs = layers[-1].outputs
    return layers


def bottlenecks(inputs: int, stages: Sequence[tuple[int, int, int]], width: float) -> list[Block]:
    """Blocks with kernels 1, 3 and 1, from (blocks, inner channels, output channels) for each stage."""
    blocks = []
    for count, *channels in stages:
        inner, outputs = (scaled(size, width) for size in channels)
        for _ in range(count):
            layers = [time_delay(inputs, inner), time_delay(inner, inner, 3), time_delay(inner, outputs)]
            shortcut = None if inputs == outputs else Convolution(inputs, outputs, 1, bias=False)
            blocks.append(Block(layers, shortcut))
            inputs = outputs
    return blocks
