import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from farvox.study import gpus
from gpu_stand_ins import pretend_gpus
from workflows import ROOT

JOB = """
import logging, os, sys
from farvox.study import gpus
logging.basicConfig(stream=sys.stdout, level="INFO", format="%(message)s")
gpus.lease(int(sys.argv[1]))
print(os.environ["CUDA_VISIBLE_DEVICES"], flush=True)
sys.stdin.read()
"""


@pytest.fixture
def three(tmp_path, monkeypatch):
    for name, value in pretend_gpus(tmp_path, 3).items():
        monkeypatch.setenv(name, value)
    return os.environ["CUDA_VISIBLE_DEVICES"].split(",")


@pytest.fixture
def start():
    with ExitStack() as jobs:

        def started(count):
            command = [sys.executable, "-c", JOB, str(count)]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            job = jobs.enter_context(subprocess.Popen(command, cwd=ROOT / "src", **pipes))
            jobs.callback(job.kill)
            return job, job.stdout.readline().strip()

        yield started


@pytest.mark.usefixtures("three")
@pytest.mark.parametrize(
    ("allowed", "names"),
    [
        (None, ["0", "1", "2"]),
        ("2, 0", ["2", "0"]),
        ("", []),
        ("-1", []),
        ("1,-1,2", ["1"]),
        ("NoDevFiles", []),
    ],
)
def test_cuda_visible_devices_is_read_as_cuda_reads_it(monkeypatch, allowed, names):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
    if allowed is not None:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", allowed)
    assert gpus.visible() == names


def test_a_job_waits_for_its_gpus_without_holding_some_and_gets_those_of_a_killed_job(three, start):
    first, names = start(2)
    assert names.split(",") == three[:2]
    waiting, said = start(2)
    assert said.startswith("Waiting for 2 GPU(s)")
    assert start(1)[1] == three[2]
    first.kill()
    assert waiting.stdout.readline().strip().split(",") == three[:2]


def test_slurm_jobs_that_each_call_their_gpu_the_same_do_not_wait(three, start, monkeypatch):
    for job_id in ("1", "2"):
        monkeypatch.setenv("SLURM_JOB_ID", job_id)
        assert start(3)[1].split(",") == three


def test_a_job_that_needs_more_gpus_than_there_are_goes_on_to_its_error(three, start):
    assert start(4)[1].split(",") == three
