"""Which GPUs there are, found without torch, and which of them a job may use."""

import errno
import logging
import os
import shutil
import socket
import subprocess
import time
from itertools import takewhile

log = logging.getLogger(__name__)

# A lease is a name in Linux's abstract socket space. The kernel frees it when its holder dies.
_leases: list[socket.socket] = []


def installed() -> int:
    if not shutil.which("nvidia-smi"):
        return 0
    listing = subprocess.run(["nvidia-smi", "--list-gpus"], capture_output=True, text=True).stdout
    return sum(line.startswith("GPU ") for line in listing.splitlines())


def visible() -> list[str]:
    """As CUDA_VISIBLE_DEVICES names them. CUDA ignores all from the first invalid entry on."""
    if (allowed := os.environ.get("CUDA_VISIBLE_DEVICES")) is None:
        return [str(index) for index in range(installed())]
    names = (name.strip() for name in allowed.split(","))
    return list(takewhile(lambda name: name.isdigit() or name.startswith(("GPU-", "MIG-")), names))


def lease(count: int) -> None:
    """Leave this process `count` GPUs that no other job has, waiting until so many are free.

    If there are not that many at all, `farvox.devices` says so.
    """
    if len(names := visible()) < count:
        return
    if not (taken := _take(names, count)):
        log.info("Waiting for %d GPU(s) that another run is using", count)
    while not taken:
        time.sleep(1)
        taken = _take(names, count)
    os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(taken)


def _take(names: list[str], count: int) -> list[str]:
    """All or none, so that two jobs never wait for each other."""
    taken: dict[str, socket.socket] = {}
    for name in names:
        if len(taken) < count and (held := _hold(name)):
            taken[name] = held
    if len(taken) == count:
        _leases.extend(taken.values())
        return list(taken)
    for held in taken.values():
        held.close()
    return []


def _hold(name: str) -> socket.socket | None:
    held = socket.socket(socket.AF_UNIX)
    try:
        # Slurm may number each job's GPUs from 0.
        held.bind(f"\0farvox-gpu-{os.environ.get('SLURM_JOB_ID')}-{name}")
    except OSError as error:
        held.close()
        if error.errno != errno.EADDRINUSE:
            raise
        return None
    return held
