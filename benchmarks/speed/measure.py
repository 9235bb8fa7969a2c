"""What a command costs, and how that compares with a peer."""

import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
# A small process in between, since a child's peak memory starts at its parent's.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=sys.stderr, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float  # user and system CPU time, start-up and child processes included
    megabytes: float | None = None  # the largest process's peak

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.seconds + other.seconds, max(self.megabytes or 0, other.megabytes or 0))


@dataclass(frozen=True)
class Comparison:
    work: str
    peer_name: str
    peer: Cost
    ours: Cost

    def __str__(self) -> str:
        memory = f"{self.ours.megabytes:.0f}" if self.ours.megabytes else ""
        peer, ours = self.peer.seconds, self.ours.seconds
        times = f"{peer:.2f} | {ours:.2f} | {peer / ours:.1f}x"
        return f"| {self.work} | {self.peer_name} | {times} | {memory} |"


def cost(command: Sequence[str | Path], folder: Path) -> Cost:
    """Of a command on one thread, with Kaldi's programs on its path."""
    environment = os.environ | dict.fromkeys(THREAD_SETTINGS, "1")
    environment["PATH"] += os.pathsep + os.environ.get("KALDI_BIN", "")
    environment["PYTHONPATH"] = os.pathsep.join([str(ROOT), str(ROOT / "src")])
    # Each side's BLAS picks its own kernels for this processor.
    environment.pop("OPENBLAS_CORETYPE", None)
    metered = [sys.executable, "-S", "-c", METER, *command]
    done = subprocess.run(metered, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr[-4000:]}")
    return Cost(*map(float, done.stdout.split()))


def shell(script: str, folder: Path) -> Cost:
    return cost(["bash", "-e", "-o", "pipefail", "-c", script], folder)


def rules(arguments: Sequence[str | Path], folder: Path) -> Cost:
    """Of `./run` with these arguments: Snakemake itself, and its jobs in their own environments."""
    command = [ROOT / "run", *arguments, "--cores", "1", "--conda-prefix", ROOT / ".snakemake/conda"]
    cost([*command, "--conda-create-envs-only"], folder)
    return cost(command, folder)
