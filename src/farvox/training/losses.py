"""From an objective's settings to its loss."""

from collections.abc import Mapping
from typing import Any

from torch import nn

from farvox.training.classification import AamSoftmax, AmSoftmax, Softmax
from farvox.training.contrast import Contrastive, Ge2e, Prototypical, Triplet

CLASSIFIERS: dict[str, type[nn.Module]] = {
    "softmax": Softmax,
    "am_softmax": AmSoftmax,
    "aam_softmax": AamSoftmax,
}
CONTRASTS: dict[str, type[nn.Module]] = {
    "contrastive": Contrastive,
    "triplet": Triplet,
    "prototypical": Prototypical,
    "ge2e": Ge2e,
}


def needs_speakers(objective: Mapping[str, Any]) -> bool:
    return objective["loss"] in CLASSIFIERS


def segments_of(objective: Mapping[str, Any]) -> int:
    """How many crops the loss takes from each utterance."""
    return 1 if needs_speakers(objective) else objective.get("segments", 2)


def build_loss(objective: Mapping[str, Any], inputs: int, speakers: int) -> nn.Module:
    settings = {name: objective[name] for name in ("scale", "margin") if name in objective}
    if needs_speakers(objective):
        return CLASSIFIERS[objective["loss"]](inputs, speakers, **settings)
    return CONTRASTS[objective["loss"]](**settings)
