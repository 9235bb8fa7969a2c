"""Losses that tell known speakers apart. Each returns the mean loss and the share that it got right."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

# Keeps the gradient of the square root finite where an embedding lies along its speaker's weights.
SMALLEST_SQUARED_SINE = 1e-7


class Softmax(nn.Linear):
    def forward(self, hidden: Tensor, speakers: Tensor) -> tuple[Tensor, Tensor]:  # type: ignore[override]
        logits = super().forward(hidden)
        return functional.cross_entropy(logits, speakers), accuracy(logits, speakers)


class AmSoftmax(nn.Module):
    """Logits s (cos - m) for the true speaker and s cos for the rest. Wang et al., 2018."""

    def __init__(self, inputs: int, speakers: int, scale: float, margin: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(nn.init.xavier_normal_(torch.empty(speakers, inputs)))
        self.scale, self.margin, self.full_margin = scale, margin, margin

    def forward(self, hidden: Tensor, speakers: Tensor) -> tuple[Tensor, Tensor]:
        cosines = functional.linear(functional.normalize(hidden), functional.normalize(self.weight)).float()
        own = speakers[:, None]
        logits = self.scale * cosines.scatter(1, own, self.penalised(cosines.gather(1, own)))
        return functional.cross_entropy(logits, speakers), accuracy(cosines, speakers)

    def penalised(self, cosines: Tensor) -> Tensor:
        return cosines - self.margin


class AamSoftmax(AmSoftmax):
    """Logits s cos(angle + m) for the true speaker. Deng et al., ArcFace, 2019."""

    def penalised(self, cosines: Tensor) -> Tensor:
        sines = (1 - cosines.square()).clamp(min=SMALLEST_SQUARED_SINE).sqrt()
        turned = cosines * math.cos(self.margin) - sines * math.sin(self.margin)
        # Past an angle of pi - m the cosine would rise again, so the penalty stays what it is there.
        return torch.where(cosines > -math.cos(self.margin), turned, cosines - 1 + math.cos(self.margin))


def accuracy(logits: Tensor, labels: Tensor) -> Tensor:
    return (logits.argmax(1) == labels).float().mean()
