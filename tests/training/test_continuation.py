import csv

import pyarrow.compute as pc
import pytest
import torch

from farvox.archives.index import gather
from farvox.data.recordings import with_speakers
from farvox.nets.model import Model
from farvox.training.run import HISTORY, MODEL, train_system
from networks import speakers_set, train
from training.sounds import Voices

# A run that leaves the weights where they start.
STILL = {"steps": 1, "learning_rate": [1e-12, 1e-12]}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return speakers_set(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="module", params=["am_softmax", "softmax"])
def trained(request, tmp_path_factory, data):
    settings = {"loss": request.param, "steps": 80, "batch": 16, "learning_rate": [0.005, 0.001]}
    return request.param, train(tmp_path_factory.mktemp("trained"), data, **settings)


def rows(folder):
    """The classifier's weights, and any bias, by speaker."""
    model = Model.load(folder / MODEL)
    ((key, state),) = model.classifiers.items()
    return dict(
        zip(model.speakers[key], torch.column_stack([state[name] for name in sorted(state)]), strict=True)
    )


def first_row(folder):
    with (folder / HISTORY).open() as file:
        return {name: float(value) for name, value in next(csv.DictReader(file)).items()}


def test_fewer_speakers_keep_their_rows_under_another_margin(tmp_path, data, trained):
    (loss, first), (recordings, features) = trained, data
    fewer = recordings.filter(pc.match_substring_regex(recordings["speaker"], "s[145]"))
    objective = {"loss": "aam_softmax", "margin": 0.5} if loss == "am_softmax" else {"loss": loss}
    tables, objectives = (fewer, gather([features], fewer["id"])), [{"set": "train", **objective}]
    second = train(tmp_path, tables, start=first / MODEL, objectives=objectives, **STILL)
    torch.testing.assert_close(rows(second), {name: rows(first)[name] for name in ("s1", "s4", "s5")})


def test_new_speakers_beside_known_ones_are_recognised_from_the_first_step(tmp_path, data, trained):
    (loss, first), (recordings, features) = trained, data
    renamed = with_speakers(recordings, pc.replace_substring_regex(recordings["speaker"], "s([012])", r"t\1"))
    second = train(tmp_path, (renamed, features), start=first / MODEL, loss=loss, batch=64, **STILL)
    for name in ("s3", "s4", "s5"):
        torch.testing.assert_close(rows(second)[name], rows(first)[name])
    assert first_row(second)["accuracy"] > 0.85


def test_speeds_can_be_turned_on_and_off_again(tmp_path):
    torch.set_num_threads(1)
    voices = Voices(tmp_path)

    def run(name, augment, start, **training):
        system = voices.system(augment, batch=4, crop=[40, 40], **training)
        arguments = voices.sets, voices.features, start and start / MODEL, tmp_path / name
        return train_system(system, *arguments, seed=0, code="", workers=0)

    plain = run("plain", None, None, steps=2)
    varied = run("varied", {"speeds": [0.9, 1]}, plain, steps=2)
    tuned = run("tuned", None, varied, **STILL)
    assert list(rows(varied)) == ["0@0.9x", "1@0.9x", "0", "1"]
    assert all(row.norm() > 0.5 for row in rows(varied).values())
    # The latest rows, although the first model had exactly these speakers.
    torch.testing.assert_close(rows(tuned), {name: rows(varied)[name] for name in "01"})
