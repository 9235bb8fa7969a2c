"""One process's part in training: alone, or as one of several that each have a device."""

from dataclasses import dataclass

import torch
from torch import Tensor, distributed, nn
from torch.distributed.nn.functional import all_reduce
from torch.nn.parallel import DistributedDataParallel


@dataclass(frozen=True)
class Team:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        """Only the leader writes files."""
        return self.rank == 0

    @property
    def on_gpu(self) -> bool:
        return self.device.type == "cuda"

    @property
    def rows(self) -> slice:
        """This process's share of a batch's utterances."""
        return slice(self.rank, None, self.size)

    def synchronised(self, module: nn.Module) -> nn.Module:
        """With gradients averaged over the team. Each process has its own batch norm statistics."""
        if self.size == 1:
            return module
        return DistributedDataParallel(module, broadcast_buffers=False)

    def gathered(self, share: Tensor, rows: int) -> Tensor:
        """All of a batch's rows.

        Every process then computes the same loss. The gradient of a share is summed over them all, which
        undoes the averaging. A sum, unlike a gather, takes shares of unequal size.
        """
        whole = share.new_zeros(rows, *share.shape[1:])
        whole[self.rows] = share
        return all_reduce(whole)

    def average(self, values: Tensor) -> None:
        """In place, over the team."""
        if self.size > 1:
            distributed.all_reduce(values)
            values /= self.size

    def greatest(self, number: int) -> int:
        """Of every process's number. The hosts agree on it without waiting for their devices."""
        if self.size == 1:
            return number
        numbers = torch.tensor([number])
        distributed.all_reduce(numbers, distributed.ReduceOp.MAX)
        return int(numbers)
