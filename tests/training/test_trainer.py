import csv
import logging
from pathlib import Path

import pytest
import torch

from farvox import stored
from farvox.errors import InputError
from farvox.training import trainer
from farvox.training.run import CHECKPOINT, HISTORY, MODEL
from networks import FRONTEND, speakers_set, train


class KilledError(Exception):
    pass


@pytest.fixture
def data(tmp_path):
    return speakers_set(tmp_path)


def history(folder):
    with (folder / HISTORY).open() as file:
        return [{name: float(value) for name, value in row.items()} for row in csv.DictReader(file)]


def on_call(monkeypatch, owner, name, number, action):
    """Hands the `number`th call of a function to `action`."""
    original, calls = getattr(owner, name), iter(range(1, 10**6))

    def counted(*arguments):
        return action(original, *arguments) if next(calls) == number else original(*arguments)

    monkeypatch.setattr(owner, name, counted)


def die(*_):
    raise KilledError


def die_while_saving(_, partial, __):
    partial.write_bytes(partial.read_bytes()[:100])
    raise KilledError


@pytest.mark.parametrize("loss", ["softmax", "am_softmax"])
def test_training_learns_the_speakers(tmp_path, data, loss, caplog):
    caplog.set_level(logging.INFO)
    rows = history(train(tmp_path, data, loss=loss, steps=150, batch=16, learning_rate=[0.005, 0.001]))
    assert rows[-1]["loss"] < rows[0]["loss"] / 3
    assert rows[-1]["validation_accuracy"] > 0.85
    assert "Step 20 of 150" in caplog.text
    assert "left" in caplog.text


@pytest.mark.parametrize(
    ("owner", "name", "number", "death"),
    [(trainer.Learner, "forward", 24, die), (Path, "replace", 9, die_while_saving)],
)
def test_a_killed_run_resumes_to_the_same_weights(
    tmp_path, data, monkeypatch, caplog, owner, name, number, death
):
    whole = train(tmp_path / "whole", data)
    with monkeypatch.context() as patch:
        on_call(patch, owner, name, number, death)
        with pytest.raises(KilledError):
            train(tmp_path / "killed", data)
    caplog.set_level(logging.INFO)
    resumed = train(tmp_path / "killed", data)
    assert "Resuming after step" in caplog.text
    assert (resumed / MODEL).read_bytes() == (whole / MODEL).read_bytes()
    assert history(resumed) == history(whole)


def test_the_seed_decides_the_weights_and_the_workers_do_not(tmp_path, data):
    alone, helped, reseeded = (
        (train(tmp_path / str(number), data, steps=6, **settings) / MODEL).read_bytes()
        for number, settings in enumerate([{}, {"workers": 2}, {"seed": 1}])
    )
    assert alone == helped != reseeded


def test_a_loss_that_turns_nan_stops_the_job_and_keeps_the_last_checkpoint(tmp_path, data, monkeypatch):
    def spoil(forward, *arguments):
        loss, accuracy = forward(*arguments)
        return loss * torch.nan, accuracy

    on_call(monkeypatch, trainer.Learner, "forward", 12, spoil)
    with pytest.raises(InputError, match=r"NaN or infinite at step 12.*last good checkpoint"):
        train(tmp_path / "runs", data)
    (checkpoint,) = tmp_path.glob(f"runs/*/{CHECKPOINT}")
    arrays, progress = stored.load(checkpoint, "checkpoint")
    assert progress["step"] == 10
    assert all(torch.from_numpy(values).isfinite().all() for values in arrays.values())
    assert not checkpoint.with_name(MODEL).exists()


def test_a_needless_rerun_trains_nothing_and_a_change_keeps_the_earlier_model(
    tmp_path, data, monkeypatch, caplog
):
    first = train(tmp_path / "runs", data, steps=4)
    with monkeypatch.context() as patch:
        patch.setattr(trainer.Learner, "forward", die)
        assert train(tmp_path / "runs", data, steps=4) == first
    second = train(tmp_path / "runs", data, steps=5)
    assert "training.steps changed from 4 to 5" in caplog.text
    assert (first / MODEL).read_bytes() != (second / MODEL).read_bytes()


def test_training_continues_from_a_model_but_only_on_its_features(tmp_path, data):
    first = train(tmp_path / "first", data, steps=80, learning_rate=[0.005, 0.001])
    second = train(tmp_path / "second", data, start=first / MODEL)
    assert history(second)[0]["loss"] < history(first)[0]["loss"] / 2
    with pytest.raises(InputError, match="window is 100, not 300"):
        train(tmp_path / "third", data, start=first / MODEL, frontend=FRONTEND | {"window": 100})
