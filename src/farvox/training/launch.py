"""Starts a team of processes with torchrun's launcher.

They are forked, so the job's script runs once and they share one copy of the training set's index.
"""

import logging
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import torch
from torch import distributed

from farvox import stored
from farvox.errors import InputError
from farvox.training.team import Team

ENVIRONMENT = {
    # A process that has started CUDA cannot fork, and the usual check for a GPU starts it.
    "PYTORCH_NVML_BASED_CUDA_CHECK": "1",
    # The team is on one machine. It meets through files, and listens on loopback alone.
    "TORCH_DISABLE_SHARE_RDZV_TCP_STORE": "1",
    "GLOO_SOCKET_IFNAME": "lo",
    "NCCL_SOCKET_IFNAME": "lo",
}


def launch(work: Callable[[Team], None], device: torch.device, processes: int) -> None:
    """Runs `work` in each process. A mistake in any of them is raised here, once."""
    if processes == 1:
        work(Team(device))
        return

    from torch.distributed.elastic.multiprocessing import DefaultLogsSpecs, SignalException
    from torch.distributed.elastic.multiprocessing.errors import ChildFailedError
    from torch.distributed.launcher import LaunchConfig, elastic_launch

    os.environ.update(ENVIRONMENT)
    # It would log every failure at length, and also those that merely follow from the first.
    launcher_log = logging.getLogger("torch.distributed.elastic")
    launcher_log.handlers, launcher_log.propagate = [logging.NullHandler()], False
    with tempfile.TemporaryDirectory(prefix="farvox-team-") as scratch:
        config = LaunchConfig(
            min_nodes=1,
            max_nodes=1,
            nproc_per_node=processes,
            run_id="farvox",
            rdzv_backend="c10d",
            rdzv_endpoint=f"{scratch}/launcher",
            rdzv_configs={"store_type": "file"},
            local_addr="127.0.0.1",
            max_restarts=0,
            start_method="fork",
            logs_specs=DefaultLogsSpecs(scratch),
        )
        try:
            elastic_launch(config, _take_part)(work, device, Path(scratch))
        except SignalException as error:
            raise SystemExit(128 + error.sigval) from None
        except ChildFailedError:
            if mistakes := sorted(Path(scratch).glob("*.mistake")):
                raise InputError(mistakes[0].read_text()) from None
            raise


def _take_part(work: Callable[[Team], None], device: torch.device, scratch: Path) -> None:
    rank, size = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
    backend = "gloo"
    if device.type == "cuda":
        backend, device = "cpu:gloo,cuda:nccl", torch.device("cuda", rank)
        torch.cuda.set_device(device)
    if rank:
        logging.disable(logging.INFO)
    store = distributed.FileStore(str(scratch / "team"), size)
    distributed.init_process_group(backend, store=store, rank=rank, world_size=size)
    try:
        work(Team(device, rank, size))
    except InputError as error:
        stored.write_whole(scratch / f"{rank}.mistake", str(error).encode())
        raise
    distributed.destroy_process_group()
