"""A kill at each stage of a first run's installation. It downloads packages, as any first run does."""

import os
import signal
from pathlib import Path

from tests_slow.watching import Running
from workflows import copy_project

TARGET = "results/demo/data/noises.arrow"


def half_unpacked(folder):
    packages = folder.glob(".farvox/conda/pkgs/*/info/index.json")
    return any(not index.with_name("repodata_record.json").exists() for index in packages)


def test_a_plain_run_finishes_an_installation_that_was_killed(tmp_path):
    copy_project(tmp_path)
    folders = os.environ["PATH"].split(os.pathsep)
    variables = {
        "PATH": os.pathsep.join(folder for folder in folders if not Path(folder, "conda").exists()),
        "SNAKEMAKE_CONDA_PREFIX": str(tmp_path / ".snakemake/conda"),
    }

    def start(name):
        return Running(tmp_path, tmp_path / f"{name}.log", ["./run", TARGET], variables)

    def appears(pattern):
        return lambda: any(tmp_path.glob(pattern))

    stages = {
        "launcher": appears(".farvox/launcher/lib/*/site-packages/yaml"),
        "conda": appears(".farvox/conda/bin/*"),
        "packages": lambda: half_unpacked(tmp_path),
    }
    for name, is_under_way in stages.items():
        with start(name) as run:
            run.until(is_under_way, pause=0.05)
            assert run.kill_group() == -signal.SIGKILL, run.printed

    with start("environment") as run:
        run.until(appears(".snakemake/conda/*/lib"))
        # conda is left to go on linking.
        run.kill_alone()
        with start("last") as last:
            assert "Removing incomplete Conda environment" in last.finish()
    assert (tmp_path / TARGET).stat().st_size > 0
