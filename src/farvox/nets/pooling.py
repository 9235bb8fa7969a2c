"""From batch x time x channels to batch x `outputs`. A mask is batch x time x 1, and 1 on real frames."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn
from torch.nn import functional

# Tensors with a row for each recording, of a size that its length does not change.
Summary = tuple[Tensor, ...]


class Pooling(nn.Module, ABC):
    """In three steps, so that a long recording can be pooled a chunk at a time."""

    outputs: int

    @abstractmethod
    def summarise(self, frames: Tensor, mask: Tensor | None) -> Summary: ...

    @abstractmethod
    def merge(self, first: Summary, second: Summary) -> Summary:
        """The summary of both chunks' frames together."""

    @abstractmethod
    def finish(self, summary: Summary) -> Tensor: ...

    def forward(self, frames: Tensor, mask: Tensor | None) -> Tensor:
        return self.finish(self.summarise(frames, mask))


class Statistics(Pooling):
    """Mean and standard deviation. `floor` keeps the square root's gradient finite on constant input."""

    def __init__(self, channels: int, correction: int, floor: float) -> None:
        super().__init__()
        self.outputs, self.correction, self.floor = 2 * channels, correction, floor

    def summarise(self, frames: Tensor, mask: Tensor | None) -> Summary:
        """Count, mean and sum of squared deviations."""
        # bf16 cannot count past 256.
        frames = frames.to(torch.promote_types(frames.dtype, torch.float32))
        if mask is None:
            count, mean = frames.new_full((len(frames), 1), frames.shape[1]), frames.mean(1)
            deviations = frames - mean[:, None]
        else:
            count = mask.sum(1, dtype=frames.dtype)
            mean = (frames * mask).sum(1) / count
            deviations = (frames - mean[:, None]) * mask
        return count, mean, (deviations * deviations).sum(1)

    def merge(self, first: Summary, second: Summary) -> Summary:
        """Chan et al., 1979: unlike a sum of squares, it loses nothing when the mean dwarfs the deviation."""
        (count_a, mean_a, squares_a), (count_b, mean_b, squares_b) = first, second
        count, gap = count_a + count_b, mean_b - mean_a
        share = count_b / count
        return count, mean_a + gap * share, squares_a + squares_b + gap * gap * count_a * share

    def finish(self, summary: Summary) -> Tensor:
        count, mean, squares = summary
        variance = squares / (count - self.correction).clamp(min=1)
        return torch.cat([mean, (variance + self.floor).sqrt()], dim=1)


class GhostVlad(Pooling):
    """V[k] = sum over t of a_k(x_t) (x_t - c_k), each row at unit length. Xie et al., ICASSP 2019.

    Ghost clusters compete for frames in the softmax `a`, but their rows are dropped.
    """

    def __init__(self, channels: int, clusters: int, ghosts: int) -> None:
        super().__init__()
        self.assignment = nn.Linear(channels, clusters + ghosts)
        self.centres = nn.Parameter(nn.init.orthogonal_(torch.empty(clusters, channels)))
        self.outputs = clusters * channels

    def summarise(self, frames: Tensor, mask: Tensor | None) -> Summary:
        shares = self.assignment(frames).softmax(dim=2)[..., : len(self.centres)]
        if mask is not None:
            shares = shares * mask
        return (shares.mT @ frames - shares.sum(1)[..., None] * self.centres,)

    def merge(self, first: Summary, second: Summary) -> Summary:
        return (first[0] + second[0],)

    def finish(self, summary: Summary) -> Tensor:
        return functional.normalize(summary[0], dim=2).flatten(1)
