"""TDResNet: a TDNN under residual blocks. Zhang et al., NSYSU+CHT system for FFSVC 2020, Table 2."""

from farvox.nets.layers import Architecture, Stack, bottlenecks, time_delay_layers

# Kernel, dilation, channels.
TDNN = [(5, 1, 512), (3, 2, 512), (3, 3, 512), (3, 4, 512), (3, 5, 512)]
# Blocks, inner channels, output channels.
STAGES = [(3, 512, 1024), (3, 1024, 2048)]


def frame_layers(inputs: int, width: float) -> Stack:
    tdnn = time_delay_layers(inputs, TDNN, width)
    return Stack([*tdnn, *bottlenecks(tdnn[-1].outputs, STAGES, width)])


ARCHITECTURE = Architecture(frame_layers)
