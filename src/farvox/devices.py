"""Where networks run."""

import torch

from farvox.errors import InputError


def first_device(gpus: int) -> torch.device:
    """The CPU for a job that asked for no GPU. One that did never falls back to it."""
    if not gpus:
        return torch.device("cpu")
    if (found := torch.cuda.device_count()) < gpus:
        raise InputError(f"This job needs {gpus} GPU(s) but finds {found}. To run on CPUs, set `device: cpu`")
    return torch.device("cuda", 0)
