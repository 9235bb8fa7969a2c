"""How far a run has come, and its history."""

import csv
import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

Row = dict[str, float | None]
COLUMNS = ["step", "epoch", "learning_rate", "loss", "accuracy", "validation_loss", "validation_accuracy"]


@dataclass
class Progress:
    step: int = 0
    history: list[Row] = field(default_factory=list)
    # Sums since the last row of the history.
    loss: float = 0
    accuracy: float = 0
    steps: int = 0

    def add(self, results: Sequence[Tensor]) -> None:
        """Some steps' losses and accuracies. This waits for the device."""
        for loss, accuracy in torch.stack(list(results)).tolist():
            if not math.isfinite(loss):
                raise FloatingPointError(f"The loss became NaN or infinite at step {self.step + 1}")
            self.step += 1
            self.steps += 1
            self.loss += loss
            self.accuracy += accuracy

    def close_row(self, values: Mapping[str, float | None]) -> None:
        means = {"loss": self.loss / self.steps, "accuracy": self.accuracy / self.steps}
        self.history.append({"step": self.step, **means, **values})
        self.loss = self.accuracy = self.steps = 0


def as_csv(history: Sequence[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    writer.writerows(history)
    return text.getvalue().encode()
