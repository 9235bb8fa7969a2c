"""The one-dimensional ResNet of Zhang et al., NSYSU+CHT system for FFSVC 2020, Table 1."""

from farvox.nets.layers import Architecture, Stack, bottlenecks, time_delay_layers

# Kernel, dilation, channels.
STEM = [(1, 1, 64)]
# Blocks, inner channels, output channels.
STAGES = [(2, 48, 96), (3, 64, 128), (3, 128, 256), (3, 256, 512)]


def frame_layers(inputs: int, width: float) -> Stack:
    stem = time_delay_layers(inputs, STEM, width)
    return Stack([*stem, *bottlenecks(stem[-1].outputs, STAGES, width)])


ARCHITECTURE = Architecture(frame_layers)
