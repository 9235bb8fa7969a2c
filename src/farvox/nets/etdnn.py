"""The extended TDNN.

Snyder et al., Speaker recognition for multi-speaker conversations using x-vectors, 2019.
"""

from farvox.nets.layers import Architecture, Stack, time_delay_layers

# Kernel, dilation, channels.
LAYERS = [
    (5, 1, 512),
    (1, 1, 512),
    (3, 2, 512),
    (1, 1, 512),
    (3, 3, 512),
    (1, 1, 512),
    (3, 4, 512),
    (1, 1, 512),
    (1, 1, 512),
    (1, 1, 1500),
]


def frame_layers(inputs: int, width: float) -> Stack:
    return Stack(time_delay_layers(inputs, LAYERS, width))


ARCHITECTURE = Architecture(frame_layers, segment_layers=2)
