"""Whatever stops the demo, a plain `./run` brings it to the uninterrupted run's results."""

import os
import random
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack

import pytest

from tests_slow.watching import Progress, Running, assert_same_scores_and_weights
from workflows import ROOT

MISHAPS = 10 * ["group killed"] + 10 * ["Snakemake killed"] + 2 * ["disk full"]
LONGEST_DELAY_SECONDS = 1.5


@pytest.fixture
def disk(tmp_path):
    if os.geteuid():
        pytest.skip("mounting a small disk needs root")
    (folder := tmp_path / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1g", "tmpfs", folder], check=True)
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk):
    with pytest.raises(OSError, match="No space left"), (disk / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(1 << 20))


def test_twenty_kills_and_a_full_disk_change_no_score(uninterrupted, disk, tmp_path):
    rng = random.Random(0)
    mishaps = rng.sample(MISHAPS, len(MISHAPS))
    # The last tenth is left for the delays, so that every mishap finds the run at work.
    moments = sorted(rng.sample(range(int(0.9 * uninterrupted.steps)), len(mishaps)))
    progress = Progress(disk / "results/demo")
    # So that numba, too, is writing its cache.
    for cache in ROOT.glob("src/farvox/__pycache__/numba-*"):
        shutil.rmtree(cache)

    # Orphans are left alone until the end: stopping them is the next run's task.
    with ExitStack() as runs:

        def start(name):
            return runs.enter_context(Running(disk, tmp_path / f"{name}.log"))

        for number, (moment, mishap) in enumerate(zip(moments, mishaps, strict=True)):
            run = start(f"{number} {mishap}")
            run.until(lambda moment=moment: progress.count() >= moment)
            time.sleep(rng.uniform(0, LONGEST_DELAY_SECONDS))
            if mishap == "group killed":
                assert run.kill_group() == -signal.SIGKILL, run.printed[-6000:]
            elif mishap == "Snakemake killed":
                run.kill_alone()
            else:
                fill(disk)
                run.finish(succeeds=False)
                fill(disk)
                start(f"{number} disk still full").finish(succeeds=False)
                (disk / "filler").unlink()

        start("last").finish()
        assert "Nothing to be done" in start("again").finish()
    assert_same_scores_and_weights(progress.results, uninterrupted.results)


def test_a_live_run_is_left_alone(tmp_path):
    command = [ROOT / "run", "results/demo/data/voices.arrow"]
    with Running(tmp_path, tmp_path / "first.log", command) as first:
        first.until(lambda: "Execute 1 jobs" in first.printed)
        first.process.send_signal(signal.SIGSTOP)
        with Running(tmp_path, tmp_path / "second.log", command) as second:
            assert f"already running, as process {first.process.pid}" in second.finish(succeeds=False)
        with Running(tmp_path, tmp_path / "plan.log", [*command, "--dry-run"]) as plan:
            plan.finish()
        first.process.send_signal(signal.SIGCONT)
        first.finish()
