"""The layers' arithmetic, arranged for a CPU: fewer multiplications and fewer passes over memory.

Each function here has a counterpart in stock torch, which runs wherever `applies` says no.
"""

import torch
from torch import Tensor, nn

# These kernels run on one thread, between matrix products that run on all. With many, stock torch catches up.
MOST_THREADS = 4


def applies(module: nn.Module, values: Tensor, lengths: Tensor | None) -> bool:
    if not values.is_cpu or torch.compiler.is_compiling() or torch.is_autocast_enabled("cpu"):
        return False
    has_backward = module.training and lengths is None
    return (
        values.dtype == torch.float32
        and torch.get_num_threads() <= MOST_THREADS
        and (has_backward or not torch.is_grad_enabled())
    )
