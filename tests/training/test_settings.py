"""What a study may ask of augmentation."""

from pathlib import Path

import pytest
import torch

from farvox.errors import InputError
from farvox.study.loading import load
from farvox.study.schema import defaults
from farvox.training.feeds import feeds_of
from farvox.training.run import Run
from farvox.training.team import Team
from networks import FRONTEND, speakers_set

SPEEDS = {"speeds": [0.9, 1]}
RAW = {"pitch": False, "normalise": "none"}


def study(frontend=RAW, tested="dev", **objective):
    system = {
        "frontend": "f",
        "network": {"architecture": "ecapa"},
        "objectives": [{"set": "fast", **objective}],
    }
    config = {
        "corpora": {name: {"voices": {"speakers": 2, "utterances": 2}} for name in ("train", "dev")},
        "sets": {"fast": {"from": "train", "augment": {"speeds": [1.1]}}, "some": {"from": "fast"}},
        "trials": {"list": {"generate": {"enrol": "dev", "test": tested}}},
        "frontends": {"f": frontend},
        "systems": {"one": system},
    }
    return load(config, ["study.yaml"])


def test_speeds_need_no_rooms_or_noises():
    (objective,) = study(augment=SPEEDS, microphone={"tilt": 3}, masks={}).system("one")["objectives"]
    assert (objective["augment"]["speeds"], objective["masks"]["probability"]) == ([0.9, 1], 0.6)


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"augment": {}}, "augment needs rooms, noises or speeds"),
        ({"augment": {"speeds": [0.9, 1.1]}}, "`speeds` must include 1"),
        ({"augment": {"speeds": [1, 90]}}, "90 is greater than the maximum of 2"),
        ({"microphone": {}}, "needs a gain, a tilt or a ripple"),
        ({"microphone": {"gain": 6}, "frontend": {}}, "subtracting the mean removes any fixed response"),
        ({"tested": "some"}, "sets.fast: .* no trials may draw on it"),
    ],
)
def test_a_setting_that_would_do_nothing_or_mislead_is_refused(settings, fault):
    with pytest.raises(InputError, match=fault):
        study(**settings)


def test_ecapa_refuses_a_share_too_small_for_its_last_batch_norm(tmp_path):
    network = {"architecture": "ecapa", "width": 0.03}
    system = defaults("system", network=network, objectives=[{"set": "train", "batch": 3}])
    system["frontend"] = FRONTEND
    feeds = feeds_of(system, *({"train": table} for table in speakers_set(tmp_path)), seed=0)
    with pytest.raises(InputError, match="needs two crops on each of 2 devices"):
        Run(system, feeds, None, 0, Path(), 0, bool).prepare(Team(torch.device("cpu"), 0, 2))
