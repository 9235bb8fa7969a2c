"""How long to train, on what size of batch, and at what rate and margin."""

import math
from dataclasses import dataclass

import numpy as np

from farvox import seeds

# Few distinct lengths, since torch prepares its convolutions anew for each.
CROP_STEP = 25


@dataclass(frozen=True)
class Schedule:
    epochs: float
    steps: int | None  # in place of epochs
    batch: int
    crop: tuple[int, int]
    learning_rate: tuple[float, float]
    decay: str
    # These three are shares of the steps.
    warmup: float
    margin_rise: tuple[float, float]
    average: float
    weight_decay: float
    validation: float

    @property
    def crop_lengths(self) -> np.ndarray:
        shortest, longest = self.crop
        return np.linspace(shortest, longest, -((shortest - longest) // CROP_STEP) + 1).round().astype(int)

    def crop_length(self, step: int, seed: int) -> int:
        return int(seeds.generator(seed, "crop length", step).choice(self.crop_lengths))

    def total_steps(self, steps_per_epoch: float) -> int:
        return self.steps or max(1, round(self.epochs * steps_per_epoch))

    def rate(self, step: int, total: int) -> float:
        first, last = self.learning_rate
        rising = round(self.warmup * total)
        if step < rising:
            return first * (step + 1) / (rising + 1)
        progress = (step - rising) / max(1, total - rising - 1)
        if self.decay == "cosine":
            return last + (first - last) * (1 + math.cos(math.pi * progress)) / 2
        return first * (last / first) ** progress

    def margin_share(self, step: int, total: int) -> float:
        start, end = (round(share * (total - 1)) for share in self.margin_rise)
        return 1.0 if step >= end else max(0, step - start) / max(1, end - start)

    def averaged_steps(self, total: int) -> int:
        return max(1, round(self.average * total)) if self.average else 0
