"""Convolutions of batch x time x channels, or of batch x time x frequency x channels."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from farvox.nets import cpu
from farvox.nets.cpu import int8, winograd

Product = Callable[[Tensor, Tensor | None], Tensor]


class Convolution(nn.Conv2d):
    """Past its length a recording reads as zeros, as it would if it were alone."""

    frozen: Product | None = None

    def forward(self, values: Tensor, lengths: Tensor | None = None) -> Tensor:
        if self.bias is None and cpu.applies(self, values, lengths):
            return self.cpu_product(values, lengths)
        return self._direct(values, lengths, self.bias)

    def cpu_product(self, values: Tensor, lengths: Tensor | None) -> Tensor:
        """Without the bias."""
        return (self.frozen or self._best_product())(values, lengths)

    @torch.no_grad()
    def freeze(self, exact: bool) -> None:
        """Prepares `cpu_product` once, for weights that will not change again."""
        is_lossy = not exact and self._is_pointwise() and int8.suits(self)
        self.frozen = int8.Int8Product(self.weight.flatten(1)) if is_lossy else self._best_product()

    def _best_product(self) -> Product:
        if self._is_pointwise():
            return lambda values, _: functional.linear(values, self.weight.flatten(1))
        return winograd.Winograd(self) if winograd.suits(self) else self._direct

    def _is_pointwise(self) -> bool:
        return self.kernel_size == self.stride == (1, 1)

    def _direct(self, values: Tensor, lengths: Tensor | None, bias: Tensor | None = None) -> Tensor:
        if lengths is not None and self.kernel_size != (1, 1):
            values = values * mask_of(values, lengths)
        image, stride = as_image(values), self.stride
        if self.kernel_size == (1, 1) and not torch.compiler.is_compiling():
            # With a stride and under 8 channels, the backward pass of torch 2.10 on a CPU crashes.
            # torch.compile, which serves GPUs, would compile the slices anew for even and odd lengths.
            image, stride = image[..., :: stride[0], :: stride[1]], (1, 1)
        image = functional.conv2d(image, self.weight, bias, stride, self.padding, self.dilation)
        return shaped_like(values, image)


def mask_of(values: Tensor, lengths: Tensor) -> Tensor:
    """True on real frames."""
    is_real = torch.arange(values.shape[1], device=values.device) < lengths[:, None]
    return is_real.view(*is_real.shape, *[1] * (values.ndim - 2))


def strided(lengths: Tensor | None, stride: int) -> Tensor | None:
    return lengths if lengths is None or stride == 1 else (lengths + stride - 1) // stride


def as_image(values: Tensor) -> Tensor:
    """A view with the channels second, as torch's modules have them. Frames are one row of an image."""
    return (values[:, None] if values.ndim == 3 else values).permute(0, 3, 1, 2)


def shaped_like(values: Tensor, image: Tensor) -> Tensor:
    """Undoes `as_image`."""
    result = image.permute(0, 2, 3, 1)
    return result.squeeze(1) if values.ndim == 3 else result
