"""A real one-node Slurm, in namespaces of its own with only a loopback interface.

Debian's packages are unpacked, not installed, so the machine and any Slurm of its own stay as they are.
"""

import os
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

PACKAGES = ["slurmctld", "slurmd", "slurm-client", "munge", "iproute2"]
NAMESPACES = ["--net", "--mount", "--uts", "--pid"]


@dataclass(frozen=True)
class Job:
    id: str
    state: str
    rule: str
    wildcards: str
    gpus: int
    memory: str
    restarts: int


class Node:
    def __init__(self, first_process):
        self.first_process = first_process

    def inside(self, folder, *command):
        """The command, as the node would run it in `folder`. No variable leads it to another Slurm."""
        foreign = [
            name for name in os.environ if name.startswith(("SLURM", "SBATCH_", "SQUEUE_", "SCANCEL_"))
        ]
        enter = ["nsenter", "--target", str(self.first_process), *NAMESPACES]
        return [*enter, "env", "--chdir", folder, *(f"--unset={name}" for name in foreign), *command]

    def ask(self, *command):
        return subprocess.check_output(self.inside("/", *command), text=True)

    def jobs(self, folder):
        """All that were ever submitted from a folder, in that order."""
        fields = "JobID:|,State:|,Comment:|,tres-per-job:|,MinMemory:|,RestartCnt:|,WorkDir:"
        listing = self.ask("squeue", "--states=all", "--noheader", "--sort=i", "--Format", fields)
        jobs = []
        for line in listing.splitlines():
            job_id, state, comment, tres, memory, restarts, workdir = line.split("|")
            rule, _, wildcards = comment.removeprefix("rule_").partition("_wildcards_")
            gpus = int(tres.rpartition(":")[2]) if "gpu" in tres else 0
            if Path(workdir) == folder:
                jobs.append(Job(job_id, state, rule, wildcards, gpus, memory, int(restarts)))
        return jobs


@contextmanager
def started(folder):
    boot = ["bash", Path(__file__).with_name("node") / "boot.sh", _unpacked(folder)]
    command = ["env", "--unset=SLURM_CONF", "unshare", *NAMESPACES, "--kill-child", "--mount-proc", *boot]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as node:
        assert node.stdout.readline() == "ready\n"
        yield Node(psutil.Process(node.pid).children()[0].pid)


def _unpacked(folder):
    """What the machine lacks of the packages and of those they need."""
    (folder / "archives/partial").mkdir(parents=True)
    subprocess.run(["apt-get", "update", "-qq"], check=True)
    options = [
        "-qq",
        "--download-only",
        "--no-install-recommends",
        "-o",
        f"Dir::Cache::archives={folder}/archives",
    ]
    subprocess.run(["apt-get", "install", *options, *PACKAGES], check=True)
    for package in folder.glob("archives/*.deb"):
        subprocess.run(["dpkg", "--extract", package, folder / "root"], check=True)
    return folder / "root"
