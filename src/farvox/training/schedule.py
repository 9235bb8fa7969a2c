"""How long to train, on what size of batch and at what rate."""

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
        return first * (last / first) ** (step / max(1, total - 1))
