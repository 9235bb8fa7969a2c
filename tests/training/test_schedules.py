"""Rates, margins and weight averaging."""

import numpy as np
import pytest
import torch

from farvox.nets.model import Model
from farvox.study.schema import defaults
from farvox.training.loading import Steps
from farvox.training.run import HISTORY, MODEL
from farvox.training.schedule import Schedule
from farvox.training.trainer import Trainer
from networks import speakers_set, train


class KilledError(Exception):
    pass


@pytest.fixture
def data(tmp_path):
    return speakers_set(tmp_path)


def schedule(**settings):
    return Schedule(**defaults("training", **settings))


def after_each_step(monkeypatch, action):
    def step(trainer, number, batches, plain=Trainer.step):
        results = plain(trainer, number, batches)
        action(trainer._learner, number)
        return results

    monkeypatch.setattr(Trainer, "step", step)


def test_the_rate_rises_linearly_and_then_follows_torchs_cosine():
    optimiser = torch.optim.SGD([torch.zeros(1)], lr=1e-3)
    cosine, expected = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, 15, eta_min=1e-4), []
    for _ in range(16):
        expected += cosine.get_last_lr()
        optimiser.step()
        cosine.step()
    rates = [schedule(warmup=0.2, decay="cosine").rate(step, 20) for step in range(20)]
    assert rates == pytest.approx([2e-4, 4e-4, 6e-4, 8e-4, *expected])


@pytest.mark.parametrize("decay", ["exponential", "cosine"])
@pytest.mark.parametrize("total", [1, 2, 3, 50])
def test_any_length_of_run_has_rates_in_range_and_ends_at_the_full_margin(decay, total):
    extreme = schedule(decay=decay, warmup=0.99, margin_rise=[1, 1], average=1e-9)
    assert all(0 < extreme.rate(step, total) <= 1e-3 for step in range(total))
    assert (extreme.margin_share(total - 1, total), extreme.averaged_steps(total)) == (1, 1)


def test_a_classifiers_margin_rises_and_a_triplets_stays(tmp_path, data, monkeypatch):
    margins = []
    after_each_step(monkeypatch, lambda learner, _: margins.append([loss.margin for loss in learner.losses]))
    objectives = [{"set": "train", "loss": loss, "margin": 0.4} for loss in ("aam_softmax", "triplet")]
    train(tmp_path, data, objectives=objectives, steps=9, margin_rise=[0.25, 0.75], validation=0)
    np.testing.assert_allclose(np.transpose(margins), [[0, 0, 0, 0.1, 0.2, 0.3, 0.4, 0.4, 0.4], [0.4] * 9])


@torch.no_grad()
def flat(network):
    return torch.cat([weights.flatten() for weights in network.parameters()])


def test_the_model_is_the_last_steps_mean_with_statistics_of_its_own(tmp_path, data, monkeypatch):
    weights, batches = [], []

    def load(*arguments, plain=Steps.load):
        for loaded in plain(*arguments):
            batches.append(loaded[0][0].flatten(0, 1))
            yield loaded

    monkeypatch.setattr(Steps, "load", load)
    after_each_step(monkeypatch, lambda learner, _: weights.append(flat(learner.network)))
    folder = train(tmp_path, data, steps=10, average=0.4, learning_rate=[0.02, 0.02], validation=0)
    network = Model.load(folder / MODEL).network
    torch.testing.assert_close(flat(network), torch.stack(weights[-4:]).mean(0))

    stock = Model.load(folder / MODEL).network.double()
    whole = torch.nn.Sequential(stock, stock.top)
    torch.optim.swa_utils.update_bn([batch.double() for batch in batches[10:]], whole)
    for found, expected in zip(network.buffers(), stock.buffers(), strict=True):
        torch.testing.assert_close(found, expected.to(found.dtype), rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("moment", ["while averaging", "while refitting"])
def test_averaging_resumes_bit_for_bit(tmp_path, data, monkeypatch, moment):
    def die(*_):
        raise KilledError

    settings = {"steps": 6, "average": 0.7, "warmup": 0.3, "margin_rise": [0, 1], "validation": 0.05}
    with monkeypatch.context() as patch:
        if moment == "while averaging":
            after_each_step(patch, lambda _, step: step == 4 and die())
        else:
            patch.setattr("farvox.training.trainer.refit_batch_norms", die)
        with pytest.raises(KilledError):
            train(tmp_path / "killed", data, **settings)
    resumed, whole = (train(tmp_path / name, data, **settings) for name in ("killed", "whole"))
    for name in (MODEL, HISTORY):
        assert (resumed / name).read_bytes() == (whole / name).read_bytes()
