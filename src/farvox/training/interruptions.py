"""What asks a run to save and stop: SIGTERM, or a later run of the same system."""

import logging
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import BinaryIO, NoReturn

from farvox.errors import InputError

log = logging.getLogger(__name__)


class Stop(IntEnum):
    NO = 0
    SIGNALLED = 1
    REPLACED = 2

    def leave(self, step: int) -> NoReturn:
        """A job that reports a mistake is not tried again, and one that was pre-empted must be."""
        if self is Stop.REPLACED:
            raise InputError(f"Gave way to a later run of this system after step {step}, which is saved")
        log.info("Stopped by SIGTERM after step %d, which is saved", step)
        raise SystemExit(128 + signal.SIGTERM)


@contextmanager
def claimed(runs: Path) -> Iterator[Callable[[], bool]]:
    """Keeps every other process out of a system's runs. Yields a test for whether one is waiting.

    The later run should win: the earlier is what a killed Snakemake left behind, perhaps on older settings.
    The kernel frees the locks of a process that dies, and its children do not inherit them.
    """
    runs.mkdir(parents=True, exist_ok=True)
    with (runs / "running.lock").open("ab") as running, (runs / "waiting.lock").open("ab") as waiting:
        os.lockf(waiting.fileno(), os.F_LOCK, 0)
        if _is_held(running):
            log.warning("Waiting for an earlier run in %s to save and stop", runs)
        os.lockf(running.fileno(), os.F_LOCK, 0)
        os.lockf(waiting.fileno(), os.F_ULOCK, 0)
        yield lambda: _is_held(waiting)


@contextmanager
def stop_requests(is_replaced: Callable[[], bool]) -> Iterator[Callable[[], Stop]]:
    """Within this, SIGTERM no longer ends the process."""
    signals = []
    before = signal.signal(signal.SIGTERM, lambda number, _: signals.append(number))

    def request() -> Stop:
        if signals:
            return Stop.SIGNALLED
        return Stop.REPLACED if is_replaced() else Stop.NO

    try:
        yield request
    finally:
        signal.signal(signal.SIGTERM, before)


def _is_held(file: BinaryIO) -> bool:
    try:
        os.lockf(file.fileno(), os.F_TEST, 0)
    except (BlockingIOError, PermissionError):
        return True
    return False
