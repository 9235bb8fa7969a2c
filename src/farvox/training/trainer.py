"""The training loop."""

import logging
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

from farvox.errors import InputError
from farvox.nets.network import Network
from farvox.training import checkpoints
from farvox.training.batches import Batch, Feed, Steps
from farvox.training.schedule import Schedule

log = logging.getLogger(__name__)

VALIDATIONS = 20
CHECKPOINT_SECONDS = 120
REPORT_SECONDS = 30


class Learner(nn.Module):
    """A network with one weighted loss for each objective."""

    def __init__(self, network: Network, losses: Sequence[nn.Module], weights: Sequence[float]) -> None:
        super().__init__()
        self.network, self.losses, self.weights = network, nn.ModuleList(losses), weights

    def forward(self, batches: Sequence[Batch]) -> tuple[Tensor, Tensor]:
        """The total loss, and the first objective's accuracy."""
        results = self.results(batches)
        weighted = [weight * loss for weight, (loss, _) in zip(self.weights, results, strict=True)]
        return torch.stack(weighted).sum(), results[0][1]

    def results(self, batches: Sequence[Batch]) -> list[tuple[Tensor, Tensor]]:
        """Loss and accuracy of as many objectives as there are batches. They share the batch norms."""
        crops = [features.flatten(0, 1) for features, _ in batches]
        sizes = [len(part) for part in crops]
        embeddings = self.network(torch.cat(crops))
        hidden = self.network.top(embeddings)
        results = []
        for loss, (features, labels), embedded, topped in zip(
            self.losses, batches, embeddings.split(sizes), hidden.split(sizes), strict=False
        ):
            # A classifier reads the segment layers. Segments are compared where trials are: as embeddings.
            is_classifier = features.shape[1] == 1
            results.append(
                loss(topped if is_classifier else embedded.unflatten(0, features.shape[:2]), labels)
            )
        return results


@dataclass
class Progress:
    step: int = 0
    history: list[dict[str, float | None]] = field(default_factory=list)
    # Sums since the last row of the history.
    loss: float = 0
    accuracy: float = 0
    steps: int = 0


def train(
    learner: Learner, feeds: Sequence[Feed], schedule: Schedule, seed: int, checkpoint: Path, workers: int
) -> list[dict[str, float | None]]:
    """Train in place, from `checkpoint` if it exists; return the history."""
    optimiser = torch.optim.AdamW(learner.parameters(), weight_decay=schedule.weight_decay, fused=True)
    total = schedule.total_steps(feeds[0].steps_per_epoch)
    progress = Progress()
    if checkpoint.exists():
        progress = Progress(**checkpoints.restore(checkpoint, learner, optimiser))
        log.info("Resuming after step %d of %d", progress.step, total)
    validations = {-(-total * number // VALIDATIONS) for number in range(1, VALIDATIONS + 1)}

    steps = range(progress.step, total)
    loader = DataLoader(Steps(feeds, schedule, seed), batch_size=None, sampler=steps, num_workers=workers)
    began = saved = reported = time.monotonic()
    learner.train()
    for batches in loader:
        optimiser.param_groups[0]["lr"] = rate = schedule.rate(progress.step, total)
        optimiser.zero_grad()
        loss, accuracy = learner(batches)
        loss.backward()
        gradients = [weights.grad for weights in learner.parameters() if weights.grad is not None]
        if not (loss + nn.utils.get_total_norm(gradients, foreach=True)).isfinite():
            kept = f" The last good checkpoint is {checkpoint}." if checkpoint.exists() else ""
            cause = f"The loss became NaN or infinite at step {progress.step + 1}"
            raise InputError(f"{cause}; try a lower learning_rate.{kept}")
        optimiser.step()
        progress.step += 1
        progress.steps += 1
        progress.loss += loss.item()
        progress.accuracy += accuracy.item()

        now = time.monotonic()
        if now - reported > REPORT_SECONDS or progress.step in (steps.start + 20, total):
            _report(progress, total, seconds_per_step=(now - began) / (progress.step - steps.start))
            reported = now
        if progress.step in validations:
            row = {
                "step": progress.step,
                "epoch": progress.step / feeds[0].steps_per_epoch,
                "learning_rate": rate,
                "loss": progress.loss / progress.steps,
                "accuracy": progress.accuracy / progress.steps,
                **_validate(learner, feeds[0]),
            }
            progress = Progress(progress.step, [*progress.history, row])
        if progress.step in validations or now - saved > CHECKPOINT_SECONDS:
            checkpoints.save(checkpoint, learner, optimiser, asdict(progress))
            saved = now
    return progress.history


def _report(progress: Progress, total: int, seconds_per_step: float) -> None:
    left = timedelta(seconds=round(seconds_per_step * (total - progress.step)))
    log.info("Step %d of %d, loss %.2f, %s left", progress.step, total, progress.loss / progress.steps, left)


@torch.no_grad()
def _validate(learner: Learner, feed: Feed) -> dict[str, float | None]:
    """The first objective, on its held-out utterances."""
    learner.eval()
    sums, count = torch.zeros(2), 0
    for features, labels in feed.clean_batches(feed.examples.is_held_out.nonzero()[0]):
        (results,) = learner.results([(features, labels)])
        sums += len(labels) * torch.stack(results)
        count += len(labels)
    learner.train()
    loss, accuracy = (sums / count).tolist() if count else (None, None)
    return {"validation_loss": loss, "validation_accuracy": accuracy}
