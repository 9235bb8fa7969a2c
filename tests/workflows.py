"""Runs the workflow as a user does, in the checkout's conda environments."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def user_environment():
    """Without GPUs, on which results are not the same bit for bit."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return environment | {
        "CUDA_VISIBLE_DEVICES": "",
        "SNAKEMAKE_CONDA_PREFIX": str(ROOT / ".snakemake/conda"),
    }


def copy_project(folder):
    """One that can be edited. Its jobs use the checkout's environments."""
    for name in ("src", "workflow", "envs", "profiles", "slurm", "config", "resources", "tools"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("downloads", "__pycache__"))
    for name in ("Snakefile", "run", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)


def snakemake(folder, *arguments, root=ROOT, succeeds=True, variables=None):
    """What Snakemake printed when run in `folder`. Put targets before options."""
    command = [sys.executable, "-m", "snakemake", *map(str, arguments), "--snakefile", root / "Snakefile"]
    return printed_by([*command, "--cores", "2"], folder, succeeds=succeeds, variables=variables)


def printed_by(command, folder, *, succeeds=True, variables=None):
    environment = user_environment() | (variables or {})
    done = subprocess.run(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert (done.returncode == 0) == succeeds, done.stdout[-6000:]
    return done.stdout


def stale(folder, *arguments, root=ROOT):
    """The first output of each job that a run would start, without `results/<study>/`."""
    plan = snakemake(folder, *arguments, "--dry-run", root=root)
    return set(re.findall(r"^ +output: results/[^/]+/([^\s,]+)", plan, re.MULTILINE))


def table(results, name):
    """The rows of a table's CSV form, from a study's results folder."""
    with (results / f"tables/{name}.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))
