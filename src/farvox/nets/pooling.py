"""From batch x time x channels to batch x `outputs`. A mask is batch x time x 1, and 1 on real frames."""

import torch
from torch import Tensor, nn
from torch.nn import functional

# Keeps the gradient of the square root finite on constant input.
VARIANCE_FLOOR = 1e-5


class Statistics(nn.Module):
    """Mean and standard deviation."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.outputs = 2 * channels

    def forward(self, frames: Tensor, mask: Tensor | None) -> Tensor:
        def average(values: Tensor) -> Tensor:
            return values.mean(1) if mask is None else (values * mask).sum(1) / mask.sum(1)

        mean = average(frames)
        deviations = frames - mean[:, None]
        return torch.cat([mean, (average(deviations * deviations) + VARIANCE_FLOOR).sqrt()], dim=1)


class GhostVlad(nn.Module):
    """V[k] = sum over t of a_k(x_t) (x_t - c_k), each row at unit length. Xie et al., ICASSP 2019.

    Ghost clusters compete for frames in the softmax `a`, but their rows are dropped.
    """

    def __init__(self, channels: int, clusters: int, ghosts: int) -> None:
        super().__init__()
        self.assignment = nn.Linear(channels, clusters + ghosts)
        self.centres = nn.Parameter(nn.init.orthogonal_(torch.empty(clusters, channels)))
        self.outputs = clusters * channels

    def forward(self, frames: Tensor, mask: Tensor | None) -> Tensor:
        shares = self.assignment(frames).softmax(dim=2)[..., : len(self.centres)]
        if mask is not None:
            shares = shares * mask
        residuals = shares.mT @ frames - shares.sum(1)[..., None] * self.centres
        return functional.normalize(residuals, dim=2).flatten(1)
