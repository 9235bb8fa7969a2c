"""Losses that need no speakers: segments of one utterance belong together, and those of others do not.

Each takes embeddings as utterances x segments x values, and a number for each utterance. Rows with the same
number are channels or copies of one utterance, and never each other's negatives. Each returns the mean loss
and the share of queries that lie nearest to their own utterance. Chen, Wang and Qian, ICASSP 2021.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from farvox.training.classification import accuracy

# The squared distance between opposite embeddings of unit length.
FARTHEST = 4.0


class Contrastive(nn.Module):
    """d(positive) + max(0, m - d(nearest negative)), where d is the squared distance at unit length."""

    def __init__(self, margin: float) -> None:
        super().__init__()
        self.margin = margin

    def forward(self, embeddings: Tensor, utterances: Tensor) -> tuple[Tensor, Tensor]:
        first, second = _unit(embeddings).unbind(1)
        distances = 2 - 2 * first @ second.T
        positive = distances.diagonal()
        negative = distances.masked_fill(utterances[:, None] == utterances, FARTHEST).amin(1)
        return self.cost(positive, negative).mean(), (positive < negative).float().mean()

    def cost(self, positive: Tensor, negative: Tensor) -> Tensor:
        return positive + (self.margin - negative).relu()


class Triplet(Contrastive):
    """max(0, d(positive) - d(nearest negative) + m)."""

    def cost(self, positive: Tensor, negative: Tensor) -> Tensor:
        return (positive - negative + self.margin).relu()


class Prototypical(nn.Module):
    """The last segment must find the centroid of its utterance's other segments. Chung et al., 2020."""

    def __init__(self, scale: float) -> None:
        super().__init__()
        self.scale = scale

    def forward(self, embeddings: Tensor, utterances: Tensor) -> tuple[Tensor, Tensor]:
        cosines = self.cosines(_unit(embeddings))
        own = torch.arange(len(utterances), device=utterances.device)
        is_twin = (utterances[:, None] == utterances) & (own[:, None] != own)
        logits = (self.scale * cosines).masked_fill(is_twin[:, None], -torch.inf).flatten(0, 1)
        answers = own.repeat_interleave(cosines.shape[1])
        return functional.cross_entropy(logits, answers), accuracy(logits, answers)

    def cosines(self, segments: Tensor) -> Tensor:
        """Utterances x queries x centroids."""
        return segments[:, -1:] @ _unit(segments[:, :-1].sum(1)).T


class Ge2e(Prototypical):
    """Every segment is a query, and is left out of its own centroid. Wan et al., 2018."""

    def cosines(self, segments: Tensor) -> Tensor:
        sums = segments.sum(1)
        to_own = torch.linalg.vecdot(segments, _unit(sums[:, None] - segments))
        is_own = torch.eye(len(sums), dtype=torch.bool, device=sums.device)[:, None]
        return torch.where(is_own, to_own[..., None], segments @ _unit(sums).T)


def _unit(vectors: Tensor) -> Tensor:
    return functional.normalize(vectors.float(), dim=-1)
