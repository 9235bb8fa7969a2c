"""ECAPA-TDNN. Desplanques, Thienpondt and Demuynck, Interspeech 2020."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from farvox.nets.layers import Architecture, Block, Part, Stack, scaled, time_delay
from farvox.nets.pooling import Mean

STEM_KERNEL = 5
DILATIONS = (2, 3, 4)
# A block's 512 channels.
GROUPS, GROUP_CHANNELS = 8, 64
GATE_CHANNELS = 128


class Res2(Part):
    """Groups of channels. The first passes as it is; the others are convolved in a cascade."""

    def __init__(self, channels: int, dilation: int) -> None:
        super().__init__()
        self.outputs, size = channels, channels // GROUPS
        self.layers = nn.ModuleList(time_delay(size, size, 3, dilation) for _ in range(GROUPS - 1))

    def forward(self, values: Tensor, lengths: Tensor | None) -> Tensor:
        groups = list(values.chunk(GROUPS, dim=2))
        for number, layer in enumerate(self.layers, 1):
            given = groups[number] + groups[number - 1] if number > 1 else groups[number]
            groups[number] = layer(given, lengths)
        return torch.cat(groups, dim=2)


class GatedBlock(Block):
    """Squeeze-and-excitation: the means of its layers' outputs decide how much of each is added."""

    def __init__(self, channels: int, dilation: int, gate_channels: int) -> None:
        first, last = time_delay(channels, channels), time_delay(channels, channels)
        super().__init__([first, Res2(channels, dilation), last], shortcut=None)
        self.squeeze = Mean(channels)
        self.gate = nn.Sequential(
            nn.Linear(channels, gate_channels), nn.ReLU(), nn.Linear(gate_channels, channels), nn.Sigmoid()
        )

    def forward(self, values: Tensor, lengths: Tensor | None, means: Tensor | None = None) -> Tensor:
        """The `means` of a whole recording are given if `values` are only a chunk of it."""
        branch = self.layers(values, lengths)
        gates = self.gate(self.squeeze(branch, lengths) if means is None else means)
        return torch.addcmul(values, branch, gates[:, None])


class Ecapa(Stack):
    """The last layer reads the outputs of all the blocks."""

    def __init__(self, inputs: int, width: float) -> None:
        channels = GROUPS * scaled(GROUP_CHANNELS, width)
        blocks = [GatedBlock(channels, dilation, scaled(GATE_CHANNELS, width)) for dilation in DILATIONS]
        joined = len(blocks) * channels
        super().__init__([time_delay(inputs, channels, STEM_KERNEL), *blocks, time_delay(joined, joined)])
        self.blocks, self.overviews = blocks, [block.squeeze for block in blocks]

    def forward(self, values: Tensor, lengths: Tensor | None, residual: Tensor | None = None) -> Tensor:
        outputs = [self.parts[0](values, lengths)]
        for block in self.blocks:
            outputs.append(block(outputs[-1], lengths))
        return self.parts[-1](torch.cat(outputs[1:], dim=2), lengths, residual)

    def of_chunk(self, values: Tensor, known: Sequence[Tensor]) -> Tensor:
        outputs = [self.parts[0](values, None)]
        for block, means in zip(self.blocks, known, strict=False):
            outputs.append(block(outputs[-1], None, means))
        if len(known) < len(self.blocks):
            return self.blocks[len(known)].layers(outputs[-1], None)
        return self.parts[-1](torch.cat(outputs[1:], dim=2), None)


ARCHITECTURE = Architecture(
    Ecapa, embedding=192, segment_layers=0, pooling="attentive", normalises_pooled=True
)
