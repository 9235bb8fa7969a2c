"""The mean of the last steps' weights, with batch norms that fit it. Izmailov et al., 2018."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from farvox.training.learner import Batches, Learner


class Average(nn.Module):
    """A module, so that a checkpoint holds it."""

    def __init__(self, weights: Iterable[Tensor]) -> None:
        super().__init__()
        self._weights = [part.detach() for part in weights]
        for number, part in enumerate(self._weights):
            self.register_buffer(str(number), torch.zeros_like(part))

    def include(self, count: int) -> None:
        """The weights as they are now, as the `count`th."""
        torch._foreach_lerp_(list(self.buffers()), self._weights, 1 / count)

    def put_in_place(self) -> None:
        for part, mean in zip(self._weights, self.buffers(), strict=True):
            part.copy_(mean)


@torch.no_grad()
def refit_batch_norms(learner: Learner, steps: Iterable[Batches]) -> None:
    """Their statistics become the mean of those of every process's batches."""
    norms = [part for part in learner.modules() if isinstance(part, nn.BatchNorm1d | nn.BatchNorm2d)]
    for norm in norms:
        norm.reset_running_stats()
        # Each then holds the last batch's statistics alone.
        norm.momentum = 1.0
    statistics = [norm.get_buffer(name) for norm in norms for name in ("running_mean", "running_var")]
    average = Average(statistics)
    for count, batches in enumerate(steps, 1):
        learner.results(batches)
        average.include(count)
    average.put_in_place()
    for values in statistics:
        learner.team.average(values)
