"""One run of a study at a time. A dead run holds nothing, and the next one stops what it left behind."""

import fcntl
import json
import os
import secrets
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from farvox.errors import InputError
from farvox.study import leftovers

HEARTBEAT_SECONDS = 5
# Long enough for a heartbeat to cross a shared file system.
SILENCE_SECONDS = 45


@dataclass(frozen=True)
class Run:
    submits_to_slurm: bool = False
    # Marks the run's processes and Slurm jobs. Unlike a process id, it is never used again.
    token: str = field(default_factory=lambda: secrets.token_hex(8))
    host: str = field(default_factory=socket.gethostname)
    pid: int = field(default_factory=os.getpid)

    @classmethod
    def read(cls, lock: Path) -> Self | None:
        """A record is empty after a run that ended, and cut short only if the run had started nothing."""
        try:
            return cls(**json.loads(lock.read_bytes()))
        except ValueError:
            return None


@contextmanager
def exclusive(lock: Path, run: Run) -> Iterator[None]:
    """The kernel lets go of the lock when this process ends, however it does."""
    lock.parent.mkdir(parents=True, exist_ok=True)
    with lock.open("ab", buffering=0) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise _refusal(lock) from None
        if earlier := Run.read(lock):
            _clear_up_after(earlier, lock)
        file.truncate(0)
        file.write(json.dumps(asdict(run)).encode())
        os.fsync(file.fileno())
        os.environ[leftovers.MARK] = run.token
        with _heartbeat(lock):
            try:
                yield
            finally:
                # Snakemake waits for its own jobs, but not for a process that one of them left.
                leftovers.kill_processes(run.token)
                file.truncate(0)


def _clear_up_after(earlier: Run, lock: Path) -> None:
    if earlier.host != socket.gethostname() and _is_beating(lock, earlier.host):
        raise _refusal(lock)
    print(f"The last run (process {earlier.pid} on {earlier.host}) died. Taking over.", file=sys.stderr)
    if earlier.submits_to_slurm:
        leftovers.cancel_slurm_jobs(earlier.token, lock)
    leftovers.kill_processes(earlier.token)
    leftovers.discard_half_unpacked_packages()


def _refusal(lock: Path) -> InputError:
    holder = Run.read(lock)
    where = f", as process {holder.pid} on {holder.host}" if holder else ""
    return InputError(f"{lock}: this study is already running{where}. Wait for that run, or stop it")


@contextmanager
def _heartbeat(lock: Path) -> Iterator[None]:
    """Shows life to other hosts, since some shared file systems keep each host's locks to itself."""
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            with suppress(OSError):
                os.utime(lock)

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def _is_beating(lock: Path, host: str) -> bool:
    """Watches for a change, so the hosts' clocks need not agree."""
    print(f"Waiting up to {SILENCE_SECONDS} s for a sign of the run on {host}", file=sys.stderr)
    first, deadline = _last_beat(lock), time.monotonic() + SILENCE_SECONDS
    while time.monotonic() < deadline:
        time.sleep(HEARTBEAT_SECONDS)
        if _last_beat(lock) != first:
            return True
    return False


def _last_beat(lock: Path) -> int:
    # Opening the file makes NFS ask its server.
    with lock.open("rb") as file:
        return os.fstat(file.fileno()).st_mtime_ns
