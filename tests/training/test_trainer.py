import csv
import logging
from pathlib import Path

import pytest
import torch

from farvox import stored
from farvox.errors import InputError
from farvox.training import checkpoints
from farvox.training.learner import Learner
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


@pytest.mark.parametrize("loss", ["softmax", "am_softmax"])
def test_training_learns_the_speakers(tmp_path, data, loss, caplog):
    caplog.set_level(logging.INFO)
    rows = history(train(tmp_path, data, loss=loss, steps=150, batch=16, learning_rate=[0.005, 0.001]))
    assert rows[-1]["loss"] < rows[0]["loss"] / 3
    assert rows[-1]["validation_accuracy"] > 0.85
    assert "Step 20 of 150" in caplog.text
    assert "left" in caplog.text


def test_a_full_disk_is_named_and_leaves_the_last_checkpoint_good(tmp_path, data, monkeypatch, caplog):
    def fill_the_disk(save, path, *arguments):
        Path(f"{path}.partial").symlink_to("/dev/full")
        save(path, *arguments)

    with monkeypatch.context() as patch:
        on_call(patch, checkpoints, "save", 5, fill_the_disk)
        with pytest.raises(InputError, match=rf"{CHECKPOINT}: cannot be written \(No space left.*is intact"):
            train(tmp_path / "full", data)
    caplog.set_level(logging.INFO)
    resumed, whole = train(tmp_path / "full", data), train(tmp_path / "whole", data)
    assert "Resuming after step 8 " in caplog.text
    assert (resumed / MODEL).read_bytes() == (whole / MODEL).read_bytes()


def test_a_job_without_its_gpu_or_with_too_small_a_batch_is_refused(tmp_path, data):
    with pytest.raises(InputError, match="needs 99 GPU"):
        train(tmp_path, data, gpus=99)
    with pytest.raises(InputError, match="A batch of 2 cannot be shared among 3"):
        train(tmp_path, data, processes=3, batch=2)


def test_the_seed_decides_the_weights_and_the_workers_do_not(tmp_path, data):
    alone, helped, reseeded = (
        (train(tmp_path / str(number), data, steps=6, **settings) / MODEL).read_bytes()
        for number, settings in enumerate([{}, {"workers": 2}, {"seed": 1}])
    )
    assert alone == helped != reseeded


@pytest.mark.parametrize("spoilt", ["loss", "weights"])
def test_a_nan_stops_the_job_and_never_reaches_a_checkpoint(tmp_path, data, monkeypatch, spoilt):
    def spoil(forward, *arguments):
        loss, accuracy = forward(*arguments)
        if spoilt == "loss":
            return loss * torch.nan, accuracy
        loss.register_hook(lambda gradient: gradient * torch.nan)
        return loss, accuracy

    on_call(monkeypatch, Learner, "forward", 12, spoil)
    with pytest.raises(
        InputError, match=rf"{spoilt} became NaN or infinite .. step 12.*last good checkpoint"
    ):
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
        patch.setattr(Learner, "forward", die)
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
