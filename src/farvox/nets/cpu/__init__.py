"""The layers' arithmetic, arranged for a CPU: fewer multiplications and fewer passes over memory.

Each function here has a counterpart in stock torch, which runs wherever `applies` says no.
"""

import torch
from torch import Tensor, nn

# The kernels run on one thread, between matrix products that run on all. Past about this many threads,
# stock torch should train faster.
MOST_TRAINING_THREADS = 4


def applies(module: nn.Module, values: Tensor, lengths: Tensor | None) -> bool:
    if not values.is_cpu or values.dtype != torch.float32:
        return False
    if torch.compiler.is_compiling() or torch.is_autocast_enabled("cpu"):
        return False
    if not torch.is_grad_enabled():
        return True
    # Their gradients are those of training on crops of one length.
    return module.training and lengths is None and torch.get_num_threads() <= MOST_TRAINING_THREADS
