"""Wide matrix products in 8-bit integers: twice as fast, and lossy.

Each output's weights, and each frame, have a scale of their own. So nothing needs calibrating, and no frame
affects another.
"""

import numpy as np
import torch
from numba import njit
from torch import Tensor, nn

# Without VNNI, x86 adds pairs of products in 16 bits. With 7-bit activations they cannot overflow.
LEVELS = 127
# In narrower layers, converting costs what the product saves.
FEWEST_CHANNELS = 256


def suits(convolution: nn.Conv2d) -> bool:
    is_wide = min(convolution.in_channels, convolution.out_channels) >= FEWEST_CHANNELS
    return is_wide and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


class Int8Product:
    """Multiplies frames by outputs x inputs."""

    def __init__(self, weights: Tensor) -> None:
        self.steps = weights.abs().amax(1).clamp(min=1e-30) / LEVELS
        levels = (weights / self.steps[:, None]).round()
        self.packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8).contiguous(), None)
        self.zero_points = torch.zeros(len(weights), dtype=torch.int64)
        self.sums = levels.sum(1) * self.steps

    def __call__(self, values: Tensor, _lengths: Tensor | None) -> Tensor:
        frames = values.reshape(-1, values.shape[-1])
        lows = frames.amin(1)
        steps = (frames.amax(1) - lows).clamp(min=1e-30) / LEVELS
        levels = torch.empty(frames.shape, dtype=torch.uint8)
        _quantise(frames.numpy(), lows.numpy(), steps.numpy(), levels.numpy())
        weights = self.packed, self.steps, self.zero_points
        products = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        _restore(products.numpy(), lows.numpy(), steps.numpy(), self.sums.numpy())
        return products.unflatten(0, values.shape[:-1])


@njit(cache=True, nogil=True)
def _quantise(frames: np.ndarray, lows: np.ndarray, steps: np.ndarray, levels: np.ndarray) -> None:
    for row in range(len(frames)):
        low, factor = lows[row], np.float32(1) / steps[row]
        for i in range(frames.shape[1]):
            levels[row, i] = np.int32((frames[row, i] - low) * factor + np.float32(0.5))


@njit(cache=True, nogil=True)
def _restore(products: np.ndarray, lows: np.ndarray, steps: np.ndarray, sums: np.ndarray) -> None:
    """frame = low + step * levels, so weights @ frame = low * sums + step * (weights @ levels)."""
    for row in range(len(products)):
        low, step = lows[row], steps[row]
        for i in range(products.shape[1]):
            products[row, i] = low * sums[i] + step * products[row, i]
