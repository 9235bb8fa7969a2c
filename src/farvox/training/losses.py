"""Classification losses. Each returns the mean loss and the share of speakers it got right."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class Softmax(nn.Linear):
    def forward(self, hidden: Tensor, speakers: Tensor) -> tuple[Tensor, Tensor]:  # type: ignore[override]
        logits = super().forward(hidden)
        return functional.cross_entropy(logits, speakers), _accuracy(logits, speakers)


class AmSoftmax(nn.Module):
    """Logits s (cos - m) for the true speaker and s cos for the rest. Wang et al., 2018."""

    def __init__(self, inputs: int, speakers: int, scale: float, margin: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(nn.init.xavier_normal_(torch.empty(speakers, inputs)))
        self.scale, self.margin = scale, margin

    def forward(self, hidden: Tensor, speakers: Tensor) -> tuple[Tensor, Tensor]:
        cosines = functional.linear(functional.normalize(hidden), functional.normalize(self.weight)).float()
        margins = torch.zeros_like(cosines).scatter_(1, speakers[:, None], self.margin)
        logits = self.scale * (cosines - margins)
        return functional.cross_entropy(logits, speakers), _accuracy(cosines, speakers)


def build_loss(settings: Mapping[str, Any], inputs: int, speakers: int) -> nn.Module:
    if settings["loss"] == "softmax":
        return Softmax(inputs, speakers)
    return AmSoftmax(inputs, speakers, settings["scale"], settings["margin"])


def _accuracy(logits: Tensor, speakers: Tensor) -> Tensor:
    return (logits.argmax(1) == speakers).float().mean()
