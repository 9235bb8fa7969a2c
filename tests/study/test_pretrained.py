import pytest

from farvox.errors import InputError
from farvox.study.loading import load
from farvox.study.pretrained import FRONTEND

PUBLISHED = {"wespeaker": "hf://owner/name"}


def study_of(frontends=None, **systems):
    return load({"frontends": frontends or {}, "systems": systems}, ["mine.yaml"])


def test_a_checkpoint_brings_its_front_end_to_all_that_continue_it():
    study = study_of(third={"start": "second"}, second={"start": "first"}, first=PUBLISHED)
    assert [study.system(name)["frontend"] for name in study.systems] == [FRONTEND] * 3


def test_only_the_bins_need_saying_for_a_checkpoint_with_other_bins():
    study = study_of({"wespeaker": {"bins": 40}}, first=PUBLISHED)
    assert study.system("first")["frontend"] == FRONTEND | {"bins": 40}


@pytest.mark.parametrize(
    ("frontends", "system", "message"),
    [
        ({"own": FRONTEND | {"taper": "povey"}}, PUBLISHED | {"frontend": "own"}, "WeSpeaker's in taper\\."),
        ({"wespeaker": {"vad": {}}}, PUBLISHED, "differs from WeSpeaker's in vad\\."),
        ({}, {"wespeaker": "owner/name"}, "neither a folder with a config.yaml nor .* hf://owner/name"),
        ({}, PUBLISHED | {"start": "other"}, "give exactly one of"),
        ({}, {"start": __file__}, "needs a `frontend`"),
    ],
)
def test_a_fault_shows_before_anything_runs(frontends, system, message):
    with pytest.raises(InputError, match=f"systems.first: .*{message}"):
        study_of(frontends, first=system)
