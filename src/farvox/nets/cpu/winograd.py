"""Three-tap convolutions with half the multiplications, and 3 x 3 ones with a quarter."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from farvox.nets.cpu.tiles import from_tiles, to_tiles
from farvox.nets.cpu.transforms import OUTPUTS, G

# By the kernel's shape: from its taps to its points.
KERNEL_TRANSFORMS = {
    (1, 3): torch.from_numpy(G).float(),
    (3, 3): torch.from_numpy(np.kron(G, G)).float(),
}
# A block of tiles should stay in the cache, yet be long enough to repay reading the kernels.
BLOCK_VALUES = 1 << 18
TILES_PER_CHANNEL = 2
# With fewer, the transforms cost more than they save.
FEWEST_CHANNELS = 32


def suits(convolution: nn.Conv2d) -> bool:
    is_wide = min(convolution.in_channels, convolution.out_channels) >= FEWEST_CHANNELS
    return is_wide and convolution.kernel_size in KERNEL_TRANSFORMS and convolution.stride == (1, 1)


class Winograd:
    """A convolution with its weights as they are now, without its bias."""

    def __init__(self, convolution: nn.Conv2d) -> None:
        self.weight, self.dilation = convolution.weight, convolution.dilation[-1]
        self.transform = KERNEL_TRANSFORMS[self.weight.shape[2], self.weight.shape[3]]
        self.kernels = _kernels(self.transform, self.weight.transpose(0, 1))

    def __call__(self, values: Tensor, lengths: Tensor | None) -> Tensor:
        image = values.reshape(*values.shape[:2], -1, values.shape[-1]).contiguous()
        return _Convolve.apply(image, self.weight, self, lengths).view(*values.shape[:-1], -1)

    def forward(self, image: Tensor, lengths: Tensor | None) -> Tensor:
        result = image.new_empty(*image.shape[:-1], len(self.weight))
        for bands in self._blocks(image):
            products = self._tiles(image, lengths, bands, halo=True) @ self.kernels
            from_tiles(products.numpy(), bands, self.dilation, result.numpy())
        return result

    def backward(self, image: Tensor, gradient: Tensor) -> tuple[Tensor, Tensor]:
        """The image's gradient is a convolution with the taps reversed. Its tiles serve the weights' too."""
        reversed_transform = self.transform.flip(1)
        kernels = _kernels(reversed_transform, self.weight)
        of_image, of_kernels = torch.empty_like(image), torch.zeros_like(kernels)
        for bands in self._blocks(image):
            tiles = self._tiles(gradient, None, bands, halo=True)
            from_tiles((tiles @ kernels).numpy(), bands, self.dilation, of_image.numpy())
            of_kernels.baddbmm_(tiles.mT, self._tiles(image, None, bands, halo=False))
        of_taps = reversed_transform.T @ of_kernels.flatten(1)
        outputs, inputs, *shape = self.weight.shape
        return of_image, of_taps.view(*shape, outputs, inputs).permute(2, 3, 0, 1)

    def _blocks(self, image: Tensor) -> Iterator[np.ndarray]:
        batch, times, bins, channels = image.shape
        bands = _bands(batch, times, self.dilation)
        tiles = max(BLOCK_VALUES // (len(self.transform) * channels), TILES_PER_CHANNEL * channels)
        blocks = math.ceil(len(bands) * math.ceil(bins / OUTPUTS) / tiles)
        size = math.ceil(len(bands) / blocks)
        return (bands[first : first + size] for first in range(0, len(bands), size))

    def _tiles(self, image: Tensor, lengths: Tensor | None, bands: np.ndarray, halo: bool) -> Tensor:
        batch, times, bins, channels = image.shape
        tiles = image.new_empty(len(self.transform), len(bands) * math.ceil(bins / OUTPUTS), channels)
        ends = np.full(batch, times) if lengths is None else lengths.numpy().clip(max=times)
        to_tiles(image.numpy(), ends, bands, self.dilation, halo, tiles.numpy())
        return tiles


class _Convolve(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, image: Tensor, _weight: Tensor, winograd: Winograd, lengths: Tensor | None
    ) -> Tensor:
        ctx.save_for_backward(image)
        ctx.winograd = winograd
        return winograd.forward(image, lengths)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        return *ctx.winograd.backward(ctx.saved_tensors[0], gradient.contiguous()), None, None


def _kernels(transform: Tensor, weight: Tensor) -> Tensor:
    """Points x the weight's first two axes."""
    taps = weight.detach().permute(2, 3, 0, 1).reshape(transform.shape[1], -1)
    return (transform @ taps).unflatten(1, weight.shape[:2])


@lru_cache(maxsize=16)
def _bands(batch: int, times: int, dilation: int) -> np.ndarray:
    """A recording and a first time for each."""
    firsts = np.flatnonzero(np.arange(times) % (OUTPUTS * dilation) < dilation)
    return np.column_stack([np.arange(batch).repeat(len(firsts)), np.tile(firsts, batch)])
