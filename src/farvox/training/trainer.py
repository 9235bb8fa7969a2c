"""The training loop. The host waits for the device only to report, validate or save."""

import logging
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path

import torch
from torch import Tensor, nn

from farvox.errors import InputError
from farvox.training import checkpoints
from farvox.training.averaging import Average, refit_batch_norms
from farvox.training.interruptions import Stop
from farvox.training.learner import Batches, Learner
from farvox.training.loading import Steps
from farvox.training.progress import Progress, Row

log = logging.getLogger(__name__)

VALIDATIONS = 20
CHECKPOINT_SECONDS = 120
REPORT_SECONDS = 30
FIRST_REPORT_STEPS = 20
MOST_REFITTING_STEPS = 100


class Trainer:
    """Trains in place, from `checkpoint` if it exists."""

    def __init__(self, learner: Learner, steps: Steps, checkpoint: Path) -> None:
        self._learner, self.steps, self._checkpoint = learner, steps, checkpoint
        self._team, self._schedule, self._feed = steps.team, steps.schedule, steps.feeds[0]
        self._total = self._schedule.total_steps(self._feed.steps_per_epoch)
        decay = self._schedule.weight_decay
        self._optimiser = torch.optim.AdamW(learner.parameters(), weight_decay=decay, fused=True)
        self._unaveraged = self._total - self._schedule.averaged_steps(self._total)
        self._average = Average(learner.parameters() if self._schedule.average else [])
        self._state = nn.ModuleDict({"learner": learner, "average": self._average})
        self._progress = Progress()
        if checkpoint.exists():
            self._progress = Progress(**checkpoints.restore(checkpoint, self._state, self._optimiser))
            log.info("Resuming after step %d of %d", self._progress.step, self._total)
        self._synchronised = self._team.synchronised(learner)

    def train(self, workers: int, stop_request: Callable[[], Stop]) -> list[Row]:
        """Returns the history."""
        try:
            self._run(range(self._progress.step, self._total), workers, stop_request)
        except FloatingPointError as cause:
            kept = f" The last good checkpoint is {self._checkpoint}." if self._checkpoint.exists() else ""
            raise InputError(f"{cause}; try a lower learning_rate.{kept}") from None
        if self._schedule.average:
            self._take_average(workers)
        return self._progress.history

    def step(self, step: int, batches: Batches) -> Tensor:
        """Returns the loss and the accuracy, still on the device."""
        self._optimiser.param_groups[0]["lr"] = self._schedule.rate(step, self._total)
        self._learner.scale_margins(self._schedule.margin_share(step, self._total))
        self._optimiser.zero_grad()
        loss, accuracy = self._synchronised(batches)
        loss.backward()
        self._optimiser.step()
        if step >= self._unaveraged:
            self._average.include(step + 1 - self._unaveraged)
        return torch.stack([loss.detach(), accuracy])

    def _run(self, steps: range, workers: int, stop_request: Callable[[], Stop]) -> None:
        validations = {-(-self._total * number // VALIDATIONS) for number in range(1, VALIDATIONS + 1)}
        fixed_reports = steps.start + FIRST_REPORT_STEPS, steps.stop
        began = saved = reported = time.monotonic()
        results = []
        self._learner.train()
        with closing(self.steps.load(steps, workers)) as loaded:
            for done, batches in enumerate(loaded, steps.start + 1):
                results.append(self.step(done - 1, batches))
                stop, now = Stop(self._team.greatest(stop_request())), time.monotonic()
                reports = done in fixed_reports or now - reported > REPORT_SECONDS
                saves = stop or done in validations or now - saved > CHECKPOINT_SECONDS
                if reports or saves:
                    self._progress.add(results)
                    results = []
                if reports:
                    self._report(seconds_per_step=(now - began) / (done - steps.start))
                    reported = now
                if done in validations:
                    self._close_row()
                if saves:
                    self._save()
                    saved = now
                if stop:
                    # A process that left before the leader has saved would have the launcher end the team.
                    self._team.greatest(0)
                    stop.leave(done)

    def _take_average(self, workers: int) -> None:
        """Nothing is saved from here on, so a resumed run repeats it from the last step's checkpoint."""
        log.info("Averaging the weights of the last %d steps", self._total - self._unaveraged)
        self._average.put_in_place()
        further = range(self._total, self._total + min(self._total, MOST_REFITTING_STEPS))
        with closing(self.steps.load(further, workers)) as loaded:
            refit_batch_norms(self._learner, loaded)
        self._progress.history[-1] |= self._validation()

    def _save(self) -> None:
        if self._team.leads:
            checkpoints.save(self._checkpoint, self._state, self._optimiser, asdict(self._progress))

    def _report(self, seconds_per_step: float) -> None:
        step, loss = self._progress.step, self._progress.loss / self._progress.steps
        left = timedelta(seconds=round(seconds_per_step * (self._total - step)))
        log.info("Step %d of %d, loss %.2f, %s left", step, self._total, loss, left)

    def _close_row(self) -> None:
        epoch, rate = self._progress.step / self._feed.steps_per_epoch, self._optimiser.param_groups[0]["lr"]
        self._progress.close_row({"epoch": epoch, "learning_rate": rate, **self._validation()})

    @torch.no_grad()
    def _validation(self) -> Row:
        """The first objective, on its held-out utterances."""
        self._learner.eval()
        sums, count = torch.zeros(2, device=self._team.device), 0
        for batch in self._feed.fixed_batches(self._feed.examples.is_held_out.nonzero()[0]):
            (results,) = self._learner.results([batch.on(self._team.device)])
            sums += len(batch.labels) * torch.stack(results)
            count += len(batch.labels)
        self._learner.train()
        loss, accuracy = (sums / count).tolist() if count else (None, None)
        return {"validation_loss": loss, "validation_accuracy": accuracy}
