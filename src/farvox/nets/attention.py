"""Attentive statistics pooling, with weights for each channel and a global context, as in ECAPA-TDNN."""

import torch
from torch import Tensor, nn

from farvox.nets import cpu
from farvox.nets.convolution import mask_of
from farvox.nets.cpu.weighted_moments import WeightedMoments
from farvox.nets.pooling import Pooling, Statistics, Summary, precise


class Attentive(Pooling):
    """Mean and standard deviation, with the weights softmax over t of V tanh(W x_t + U g + b).

    g is the recording's plain mean and standard deviation.
    """

    def __init__(self, channels: int, hidden: int, floor: float) -> None:
        super().__init__()
        self.outputs, self.floor = 2 * channels, floor
        self.overview = Statistics(channels, correction=0, floor=floor)
        # Apart from the frames' product, so that g is multiplied once and not for every frame.
        self.of_overview = nn.Linear(self.overview.outputs, hidden)
        self.of_frame = nn.Linear(channels, hidden, bias=False)
        # A bias would cancel in the softmax.
        self.score = nn.Linear(hidden, channels, bias=False)

    def summarise(self, frames: Tensor, lengths: Tensor | None, overview: Tensor | None = None) -> Summary:
        """The logarithm of the total weight, the mean and the variance. A chunk needs its `overview`, g."""
        overview = self.overview(frames, lengths) if overview is None else overview
        hidden = self.of_frame(frames) + self.of_overview(overview)[:, None]
        frames, scores = precise(frames), precise(self.score(hidden.tanh()))
        if lengths is not None:
            scores = scores.where(mask_of(scores, lengths), -torch.inf)
        if cpu.applies(self, frames, lengths):
            return WeightedMoments.apply(frames, scores)
        weights = scores.softmax(dim=1)
        mean = (weights * frames).sum(1)
        return scores.logsumexp(dim=1), mean, (weights * (frames - mean[:, None]).square()).sum(1)

    def merge(self, first: Summary, second: Summary) -> Summary:
        (log_a, mean_a, variance_a), (log_b, mean_b, variance_b) = first, second
        share, gap = (log_b - log_a).sigmoid(), mean_b - mean_a
        variance = variance_a.lerp(variance_b, share) + gap * gap * share * (1 - share)
        return log_a.logaddexp(log_b), mean_a + gap * share, variance

    def finish(self, summary: Summary) -> Tensor:
        _, mean, variance = summary
        return torch.cat([mean, (variance + self.floor).sqrt()], dim=1)
