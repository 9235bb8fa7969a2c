"""Real processes: killed, signalled, outlived, and two at once over gloo."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from farvox import stored, tabular
from farvox.training.run import HISTORY, MODEL
from networks import speakers_set, train

HERE = Path(__file__).parent
# Batches that two processes cannot share evenly.
JOINT = [{"set": "train", "batch": 7}, {"set": "train", "loss": "prototypical", "batch": 5}]
DISTORTED = [objective | {"masks": {}, "microphone": {"tilt": 6}} for objective in JOINT]
# Under way at the step where a run is stopped.
SCHEDULES = {"warmup": 0.1, "decay": "cosine", "margin_rise": [0.2, 0.8], "average": 0.6}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    tables = speakers_set(folder)
    for name, table in zip(("recordings", "features"), tables, strict=True):
        tabular.write(folder / f"{name}.arrow", table)
    return folder, tables


@pytest.fixture(scope="module")
def whole(tmp_path_factory, data):
    runs = tmp_path_factory.mktemp("whole")
    train(runs, data[1])
    return results(runs)


def results(runs):
    return [path.read_bytes() for name in (MODEL, HISTORY) for path in runs.glob(f"*/{name}")]


def start(runs, data, output=subprocess.PIPE, **settings):
    settings |= {"runs": str(runs), "data": str(data[0])}
    return subprocess.Popen(
        [sys.executable, HERE / "program.py", json.dumps(settings)],
        env=os.environ | {"PYTHONPATH": f"{HERE.parent}:{HERE.parents[1] / 'src'}"},
        stdout=output,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def finish(process, status=0):
    try:
        output, _ = process.communicate(timeout=300)
    finally:
        process.kill()
    assert process.returncode == status, output
    return output


@pytest.mark.parametrize("mishap", ["kill", "kill while saving"])
def test_a_killed_run_resumes_bit_for_bit(tmp_path, data, whole, mishap, caplog):
    finish(start(tmp_path, data, mishap=mishap), -signal.SIGKILL)
    assert len(list(tmp_path.glob("*/*.partial"))) == (mishap == "kill while saving")
    caplog.set_level("INFO")
    train(tmp_path, data[1])
    assert "Resuming after step 22 of 40" in caplog.text
    assert results(tmp_path) == whole


def test_sigterm_to_the_trainer_and_its_loaders_saves_the_step_in_hand(tmp_path, data):
    # Too long a run for a checkpoint to be due by then.
    output = finish(start(tmp_path, data, mishap="terminate", workers=1, steps=10_000), 143)
    assert output.endswith("\nStopped by SIGTERM after step 24, which is saved\n")
    assert "Traceback" not in output
    (checkpoint,) = tmp_path.glob("*/checkpoint.safetensors")
    assert stored.load(checkpoint, "checkpoint")[1]["step"] == 24


def test_an_orphaned_run_gives_way_to_a_later_one(tmp_path, data, whole):
    with (tmp_path / "later.log").open("w") as log:
        orphan = start(tmp_path, data, mishap="linger")
        assert "lingering\n" in orphan.stdout
        later = start(tmp_path, data, log)
        assert "Gave way to a later run of this system after step 24" in finish(orphan, 1)
        finish(later)
    assert "Resuming after step 24" in (tmp_path / "later.log").read_text()
    assert results(tmp_path) == whole


@pytest.mark.parametrize("objectives", [DISTORTED, JOINT[1:]], ids=["joint", "contrast alone"])
def test_two_processes_have_the_examples_rates_and_gradients_of_one(tmp_path, data, objectives):
    for processes in (1, 2):
        settings = {"objectives": objectives, "steps": 12, "records": True, "processes": processes}
        assert finish(start(tmp_path / str(processes), data, **settings)).count("started") == 1
    for step in range(12):
        alone, *team = (dict(np.load(tmp_path / f"{name}-{step}.npz")) for name in ("1/0", "2/0", "2/1"))
        for rank, member in enumerate(team):
            assert member["rate"] == alone["rate"]
            for name in (f"arr_{number}" for number in range(len(objectives))):
                np.testing.assert_array_equal(member[name], alone[name][rank::2])
            if step == 0:
                error = np.linalg.norm(member["gradients"] - alone["gradients"])
                assert error < 1e-3 * np.linalg.norm(alone["gradients"])


def test_two_processes_resume_bit_for_bit(tmp_path, data):
    settings = {"objectives": DISTORTED, "processes": 2, **SCHEDULES}
    finish(start(tmp_path / "whole", data, **settings))
    output = finish(start(tmp_path / "stopped", data, mishap="terminate", **settings), 143)
    assert output.endswith("\nStopped by SIGTERM after step 24, which is saved\n")
    assert finish(start(tmp_path / "stopped", data, **settings)).count("Resuming after step 24") == 1
    assert results(tmp_path / "stopped") == results(tmp_path / "whole") != []


def test_bad_input_in_a_team_members_loader_is_one_message(tmp_path, data):
    output = finish(start(tmp_path, data, mishap="bad input", processes=2, workers=1), 1)
    assert output.endswith("Error: a.ark: cut short\n")
    assert output.count("cut short") == 1
    assert "Traceback" not in output


def test_a_team_does_not_outlive_its_launcher(tmp_path, data):
    # The output ends only when every process that could write to it has.
    finish(start(tmp_path, data, mishap="kill the launcher", processes=2, steps=10**6), -signal.SIGKILL)
