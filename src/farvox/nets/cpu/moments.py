"""Statistics pooling's sums, without a copy of the frames."""

from typing import Any

import numpy as np
import torch
from numba import njit
from torch import Tensor


class Moments(torch.autograd.Function):
    """From batch x time x channels and lengths, to the mean and the sum of squared deviations."""

    @staticmethod
    def forward(ctx: Any, frames: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        means, squares = (frames.new_zeros(len(frames), frames.shape[2]) for _ in range(2))
        _add_up(frames.contiguous().numpy(), lengths.numpy(), means.numpy(), squares.numpy())
        ctx.save_for_backward(frames, means)
        return means, squares

    @staticmethod
    def backward(ctx: Any, of_means: Tensor, of_squares: Tensor) -> tuple[Tensor, None]:
        """For recordings that fill the batch."""
        frames, means = ctx.saved_tensors
        slope = 2 * of_squares
        offset = of_means / frames.shape[1] - slope * means
        return torch.addcmul(offset[:, None], frames, slope[:, None]), None


@njit(cache=True, nogil=True)
def _add_up(frames: np.ndarray, lengths: np.ndarray, means: np.ndarray, squares: np.ndarray) -> None:
    for row in range(len(frames)):
        real, mean, square = frames[row, : lengths[row]], means[row], squares[row]
        for time in range(len(real)):
            for i in range(len(mean)):
                mean[i] += real[time, i]
        for i in range(len(mean)):
            mean[i] /= len(real)
        for time in range(len(real)):
            for i in range(len(mean)):
                deviation = real[time, i] - mean[i]
                square[i] += deviation * deviation
