"""Runs `./run` in the background, and watches what it writes."""

import os
import signal
import subprocess
import time
from contextlib import suppress

from workflows import ROOT, user_environment

PATIENCE_SECONDS = 3600


class Running:
    """A run in a process group of its own, which is killed on leaving the `with` block."""

    def __init__(self, folder, log, command=(ROOT / "run",), variables=None):
        self.log = log
        with log.open("w") as file:
            self.process = subprocess.Popen(
                command,
                cwd=folder,
                env=user_environment() | (variables or {}),
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                preexec_fn=_keep_to_two_cores,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill_group()

    @property
    def printed(self):
        return self.log.read_text(errors="replace")

    def until(self, condition, pause=0.25):
        """The condition's first true value. The run must not end before."""

        def met():
            has_ended = self.process.poll() is not None
            value = condition()
            assert value or not has_ended, self.printed[-6000:]
            return value

        return wait_for(met, pause)

    def finish(self, succeeds=True):
        assert (self.process.wait(PATIENCE_SECONDS) == 0) == succeeds, self.printed[-6000:]
        return self.printed

    def kill_alone(self):
        self.process.kill()
        assert self.process.wait() == -signal.SIGKILL, self.printed[-6000:]

    def kill_group(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        return self.process.wait()


class Progress:
    """Counts finished jobs and saved checkpoints, which mark the same moments on any machine."""

    def __init__(self, results):
        self.results, self.seen = results, set()

    def count(self):
        for folder, _, names in os.walk(self.results / "benchmarks"):
            self.seen.update((folder, name) for name in names)
        for checkpoint in checkpoints(self.results):
            with suppress(FileNotFoundError):
                self.seen.add((checkpoint, checkpoint.stat().st_mtime_ns))
        return len(self.seen)


def wait_for(condition, pause=0.25):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(pause)
    return value


def checkpoints(results):
    return list(results.glob("checkpoints/*/*/checkpoint.safetensors"))


def assert_same_scores_and_weights(results, expected):
    for pattern in ("scores/*/*.txt", "models/*/model.safetensors"):
        wanted = sorted(expected.glob(pattern))
        assert wanted
        names = [path.relative_to(expected) for path in wanted]
        assert [
            name for name in names if (results / name).read_bytes() != (expected / name).read_bytes()
        ] == []


def _keep_to_two_cores():
    """So that training has one thread on any machine, as it has on Slurm. Weights depend on that count."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
