"""Stops and removes what a killed run leaves behind."""

import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from farvox.errors import InputError, listed
from farvox.study import ROOT

# The environment variable that holds a run's token in everything that the run starts.
MARK = "FARVOX_RUN"


def kill_processes(token: str) -> None:
    """Until two looks in a row find none: a process shows no environment while it loads a program."""
    empty_looks = 0
    while empty_looks < 2:
        marked = [process for process in psutil.process_iter() if _token(process) == token]
        for process in marked:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        empty_looks = 0 if marked else empty_looks + 1
        time.sleep(0.02)


def _token(process: psutil.Process) -> str | None:
    """None for another user's process, and for one that has ended."""
    try:
        return process.environ().get(MARK)
    except psutil.Error:
        return None


def cancel_slurm_jobs(token: str, lock: Path) -> None:
    """Returns when they have left the queue, and so write no more."""
    try:
        if jobs := _slurm_jobs(token):
            print(f"Cancelling its Slurm jobs: {listed(jobs)}", file=sys.stderr)
            subprocess.run(["scancel", "--quiet", *jobs], check=True)
        while _slurm_jobs(token):
            time.sleep(2)
    except (OSError, subprocess.CalledProcessError) as error:
        raise InputError(
            f"{lock}: the last run may have left Slurm jobs, which cannot be cancelled ({error}). "
            f"If no job has {token} in its name, delete this file"
        ) from error


def _slurm_jobs(token: str) -> list[str]:
    command = ["squeue", "--me", "--all", "--noheader", "--format", "%i %j"]
    queue = subprocess.check_output(command, text=True)
    return [line.split()[0] for line in queue.splitlines() if token in line]


def discard_half_unpacked_packages() -> None:
    """From the cache of farvox's own conda, which would take them for whole. It writes the record last."""
    for package in (ROOT / ".farvox/conda/pkgs").glob("*-*/"):
        if not (package / "info/repodata_record.json").exists():
            shutil.rmtree(package, ignore_errors=True)
