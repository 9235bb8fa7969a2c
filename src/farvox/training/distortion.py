"""Random changes to a batch's features, from either source: a microphone's response, and SpecAugment.

A loader process draws them for the whole batch, and the training device applies its share.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from farvox import seeds

LOG_ENERGY_PER_DB = math.log(10) / 10
# A response's ripple is a sum of cosines, with so many half periods across the mel bins.
RIPPLE_ORDERS = np.arange(2, 8)


class Distortions(NamedTuple):
    """Each is utterances x segments x time x values, or broadcasts to that."""

    responses: Tensor | None = None
    hidden_frames: Tensor | None = None
    hidden_bins: Tensor | None = None

    def applied(self, features: Tensor) -> Tensor:
        responses, frames, bins = (
            None if part is None else part.to(features.device, non_blocking=True) for part in self
        )
        if responses is not None:
            features = features + responses
        if frames is not None and bins is not None:
            # The usual zero would be an outlier in features that keep their mean.
            features = torch.where(frames | bins, features.mean(2, keepdim=True), features)
        return features


@dataclass(frozen=True)
class Distorter:
    microphone: Mapping[str, Any] | None
    masks: Mapping[str, Any] | None
    bins: int  # any further values of a frame are pitch
    values: int

    def draw(self, shape: tuple[int, int], length: int, rows: slice, *purpose: object) -> Distortions:
        """For some `rows` of utterances x segments."""
        responses = frames = bins = None
        if self.microphone:
            rng = seeds.generator(*purpose, "microphone")
            decibels = _responses(shape, self.bins, rng, **self.microphone)[rows]
            responses = self._for_every_frame(LOG_ENERGY_PER_DB * decibels).float()
        if masks := self.masks:
            rng = seeds.generator(*purpose, "masks")
            is_masked = rng.random((*shape, 1)) < masks["probability"]
            spans = is_masked & _runs(shape, length, masks["spans"], masks["frames"], rng)
            bands = is_masked & _runs(shape, self.bins, masks["bands"], masks["bins"], rng)
            frames, bins = torch.from_numpy(spans[rows, :, :, None]), self._for_every_frame(bands[rows])
        return Distortions(responses, frames, bins)

    def _for_every_frame(self, by_bin: np.ndarray) -> Tensor:
        return torch.from_numpy(np.pad(by_bin, [(0, 0), (0, 0), (0, self.values - self.bins)]))[:, :, None]


def _responses(
    shape: tuple[int, int], bins: int, rng: np.random.Generator, gain: float, tilt: float, ripple: float
) -> np.ndarray:
    """In dB, for each mel bin."""
    places = np.linspace(0, 1, bins)
    gains, tilts = rng.uniform(-1, 1, (2, *shape, 1))
    cosines = np.cos(np.pi * RIPPLE_ORDERS[:, None] * places) * math.sqrt(2 / len(RIPPLE_ORDERS))
    ripples = rng.standard_normal((*shape, len(cosines))) @ cosines
    return gain * gains + tilt * tilts * (places - 0.5) + ripple * ripples


def _runs(shape: tuple[int, int], size: int, count: int, widest: int, rng: np.random.Generator) -> np.ndarray:
    """True in `count` runs, each of 0 to `widest` of the `size` places. Park et al., SpecAugment, 2019."""
    widths = rng.integers(min(widest, size), size=(count, *shape, 1), endpoint=True)
    firsts, places = rng.integers(size - widths, endpoint=True), np.arange(size)
    return ((firsts <= places) & (places < firsts + widths)).any(axis=0)
