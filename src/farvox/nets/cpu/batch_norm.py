"""Bias, ReLU, batch norm and residual in two passes forward and two back; in one when not training."""

from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor, nn

from farvox.nets.cpu import passes
from farvox.nets.cpu.passes import kernel

# Whether a ReLU comes before the batch norm, or after it and the residual.
Relu = Literal["before", "after"] | None
FLOORS: dict[bool, Any] = {True: np.float32(0), False: np.float32(-np.inf)}
# The rows of a table of constants, which has a column for each channel.
BIAS, SCALE, SHIFT, MEAN, DEVIATION = range(5)


def normalise(
    norm: nn.BatchNorm2d, values: Tensor, bias: Tensor | None, relu: Relu, residual: Tensor | None
) -> Tensor:
    """The channels of `values` come last."""
    residual = None if residual is None else residual.contiguous()
    return _Normalise.apply(values.contiguous(), bias, norm.weight, norm.bias, residual, norm, relu)


class _Normalise(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        values: Tensor,
        bias: Tensor | None,
        gamma: Tensor | None,
        beta: Tensor | None,
        residual: Tensor | None,
        norm: Any,
        relu: Relu,
    ) -> Tensor:
        ctx.floor, flat, result = FLOORS[relu == "before"], _flat(values), torch.empty_like(values)
        ctx.table = table = np.zeros((5, norm.num_features))
        for row, given, otherwise in [(BIAS, bias, 0), (SCALE, gamma, 1), (SHIFT, beta, 0)]:
            table[row] = otherwise if given is None else given.numpy()
        running = norm.running_mean.numpy(), norm.running_var.numpy()
        _fill_in(table, flat, ctx.floor, *running, norm.training, norm.momentum, norm.eps)
        norm.num_batches_tracked.numpy()[()] += norm.training

        added = None if residual is None else _flat(residual)
        passes.scale_and_shift(flat, ctx.floor, table, added, FLOORS[relu == "after"], _flat(result))
        ctx.save_for_backward(values, result if relu == "after" else None)
        return result

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        values, rectified = ctx.saved_tensors
        if rectified is not None:
            gradient = torch.ops.aten.threshold_backward(gradient, rectified, 0)
        gradient, of_values = gradient.contiguous(), torch.empty_like(values)
        by_channel = _gradients(ctx.table, _flat(values), ctx.floor, _flat(gradient), _flat(of_values))
        gradients = [of_values, *map(torch.from_numpy, by_channel), gradient, None, None]
        needs = zip(gradients, ctx.needs_input_grad, strict=True)
        return tuple(part if is_needed else None for part, is_needed in needs)


# Compiled because a small layer would spend longer in numpy's calls than in its passes.
@kernel
def _fill_in(
    table: np.ndarray,
    values: np.ndarray,
    floor: float,
    running_mean: np.ndarray,
    running_variance: np.ndarray,
    training: bool,
    momentum: float,
    epsilon: float,
) -> None:
    """Turns gamma and beta into the scale and shift that normalise too. Training moves the running values."""
    count = len(values) // table.shape[1]
    sums = passes.moments(values, floor, table[:1]) if training else table
    for i in range(table.shape[1]):
        mean, variance = running_mean[i], running_variance[i]
        if training:
            mean = sums[0, i] / count
            variance = abs(sums[1, i] / count - mean * mean)
            running_mean[i] += momentum * (mean - running_mean[i])
            running_variance[i] += momentum * (variance * count / max(1, count - 1) - running_variance[i])
        table[MEAN, i], table[DEVIATION, i] = mean, np.sqrt(variance + epsilon)
        table[SCALE, i] /= table[DEVIATION, i]
        table[SHIFT, i] -= mean * table[SCALE, i]


@kernel
def _gradients(
    table: np.ndarray, values: np.ndarray, floor: float, gradient: np.ndarray, of_values: np.ndarray
) -> np.ndarray:
    """Fills `of_values`, and returns those of bias, gamma and beta. Ioffe and Szegedy, 2015, section 3."""
    channels = table.shape[1]
    count, constants = len(values) // channels, np.empty((4, channels))
    for i in range(channels):
        constants[0, i], constants[1, i] = table[BIAS, i], table[MEAN, i]
    sums = passes.gradient_sums(values, floor, constants[:2], gradient)
    for i in range(channels):
        scale = table[SCALE, i]
        slope = -scale * sums[1, i] / table[DEVIATION, i] ** 2 / count
        constants[1, i], constants[2, i] = scale, slope
        constants[3, i] = -scale * sums[0, i] / count - slope * table[MEAN, i]
    of_bias = passes.pass_back(values, floor, constants, gradient, of_values)
    result = np.empty((3, channels), np.float32)
    for i in range(channels):
        result[0, i], result[1, i], result[2, i] = of_bias[0, i], sums[1, i] / table[DEVIATION, i], sums[0, i]
    return result


def _flat(tensor: Tensor) -> np.ndarray:
    return tensor.numpy().ravel()
