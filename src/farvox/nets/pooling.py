"""From batch x time x channels to batch x `outputs`. Frames past `lengths` have no effect."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn
from torch.nn import functional

from farvox.nets import cpu
from farvox.nets.convolution import mask_of
from farvox.nets.cpu.moments import Moments

# Tensors with a row for each recording, of a size that its length does not change.
Summary = tuple[Tensor, ...]


class Pooling(nn.Module, ABC):
    """In three steps, so that a long recording can be pooled a chunk at a time."""

    outputs: int

    @abstractmethod
    def summarise(self, frames: Tensor, lengths: Tensor | None) -> Summary: ...

    @abstractmethod
    def merge(self, first: Summary, second: Summary) -> Summary:
        """The summary of both chunks' frames together."""

    @abstractmethod
    def finish(self, summary: Summary) -> Tensor: ...

    def forward(self, frames: Tensor, lengths: Tensor | None) -> Tensor:
        return self.finish(self.summarise(frames, lengths))


class Mean(Pooling):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.outputs = channels

    def summarise(self, frames: Tensor, lengths: Tensor | None) -> Summary:
        """Count and mean."""
        count = _counts(frames, lengths)[:, None]
        return count, _total(precise(frames), lengths) / count

    def merge(self, first: Summary, second: Summary) -> Summary:
        (count_a, mean_a), (count_b, mean_b) = first, second
        count = count_a + count_b
        return count, mean_a + (mean_b - mean_a) * count_b / count

    def finish(self, summary: Summary) -> Tensor:
        return summary[1]


class Statistics(Pooling):
    """Mean and standard deviation. `floor` keeps the square root's gradient finite on constant input."""

    def __init__(self, channels: int, correction: int, floor: float) -> None:
        super().__init__()
        self.outputs, self.correction, self.floor = 2 * channels, correction, floor

    def summarise(self, frames: Tensor, lengths: Tensor | None) -> Summary:
        """Count, mean and sum of squared deviations."""
        frames, counts = precise(frames), _counts(frames, lengths)
        count = counts[:, None].to(frames.dtype)
        if cpu.applies(self, frames, lengths):
            return count, *Moments.apply(frames, counts)
        mean = _total(frames, lengths) / count
        return count, mean, _total((frames - mean[:, None]).square(), lengths)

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

    def summarise(self, frames: Tensor, lengths: Tensor | None) -> Summary:
        shares = self.assignment(frames).softmax(dim=2)[..., : len(self.centres)]
        if lengths is not None:
            shares = shares * mask_of(shares, lengths)
        return (shares.mT @ frames - shares.sum(1)[..., None] * self.centres,)

    def merge(self, first: Summary, second: Summary) -> Summary:
        return (first[0] + second[0],)

    def finish(self, summary: Summary) -> Tensor:
        return functional.normalize(summary[0], dim=2).flatten(1)


def precise(values: Tensor) -> Tensor:
    """In bf16, deviations from a mean would lose most of their digits."""
    return values.to(torch.promote_types(values.dtype, torch.float32))


def _counts(frames: Tensor, lengths: Tensor | None) -> Tensor:
    batch, times, _ = frames.shape
    return torch.full((batch,), times, device=frames.device) if lengths is None else lengths


def _total(values: Tensor, lengths: Tensor | None) -> Tensor:
    return (values if lengths is None else values * mask_of(values, lengths)).sum(1)
