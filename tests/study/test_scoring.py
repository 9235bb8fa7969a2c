import pytest
import yaml

from farvox.errors import InputError
from farvox.study.files import Files
from farvox.study.loading import load
from farvox.study.scoring import Scoring

STUDY = """
corpora:
  train: {voices: {speakers: 4, utterances: 4}}
  dev: {voices: {speakers: 4, utterances: 4}}
  rooms: {rooms: {count: 2}}
sets:
  hidden: {from: train, labels: hidden}
  part: {from: hidden, where: {gender: f}}
  mixed: {from: [train, hidden]}
  found: {from: hidden, cluster: {system: outside}}
  impostors: {from: train}
  wet: {from: dev, augment: {rooms: rooms}}
trials:
  near: {task: near, generate: {enrol: dev, test: dev}}
  far: {task: far, generate: {enrol: dev, test: dev}}
"""


def study_with(backend, **fusion):
    config = yaml.safe_load(STUDY) | {"systems": {"outside": {"embeddings": __file__}}}
    fusions = {"f": {"streams": "outside.b", "fit": "far", **fusion}}
    return load(config | {"backends": {"b": {"fit": "train"} | backend}, "fusions": fusions}, ["study.yaml"])


@pytest.mark.parametrize(
    ("backend", "message"),
    [
        ({"fit": "hidden"}, "b.fit: .* those of 'hidden' are hidden"),
        ({"fit": "part", "scoring": "cosine", "lda": 2}, "b.fit: .* those of 'part' are hidden"),
        ({"interpolate": {"far": "mixed"}}, "b.interpolate: .* those of 'mixed' are hidden"),
        ({"interpolate": "train", "scoring": "cosine"}, "only PLDA can be adapted"),
        ({"shrinkage": 0.1, "scoring": "cosine"}, "no LDA or PLDA to shrink"),
        ({"shrinkage": "much"}, "'much' is not a choice"),
        ({"shrinkage": 2}, "greater than the maximum of 1"),
        ({"enrol_copies": ["wet", "dev"]}, "'dev' must be a set with `augment`"),
        ({"enrol_copies": {"distant": "wet"}}, "there is no task 'distant'"),
        ({"cohort": "nobody"}, "b.cohort: there is no set 'nobody'"),
    ],
)
def test_a_back_end_that_cannot_work_is_refused_before_any_job(backend, message):
    with pytest.raises(InputError, match=message):
        study_with(backend)


@pytest.mark.parametrize(
    ("fusion", "message"),
    [
        ({"quality": "duration"}, "outside embeddings of 'outside' have none"),
        ({"quality": "cohort"}, "has no `cohort` for 'near'"),
        ({"hard_speakers": 2}, "the method 'bosaris' takes no hard_speakers"),
    ],
)
def test_a_fusion_that_cannot_work_is_refused_before_any_job(fusion, message):
    with pytest.raises(InputError, match=message):
        study_with({"cohort": {"far": "train", "default": None}}, **fusion)


@pytest.mark.parametrize(
    "backend",
    [
        {"fit": "hidden", "scoring": "cosine"},
        {"fit": "found", "interpolate": "found"},
        dict.fromkeys(["centre", "adapt", "cohort"], "hidden"),
    ],
)
def test_sets_without_true_labels_serve_wherever_they_can(backend):
    assert study_with(backend).scores("far") == ["outside.b", "f"]


def test_cohorts_and_in_domain_sets_are_checked_for_leaks_but_enrolment_copies_are_not_learned_from():
    study = study_with({"cohort": "impostors", "interpolate": "found", "enrol_copies": "wet"})
    assert list(study.checked_sets) == ["hidden", "impostors", "train"]


def test_a_task_can_do_without_a_step_and_its_settings():
    study = study_with({"adapt": {"far": "hidden", "default": None}, "enrol_copies": {"far": "wet"}})
    scoring = Scoring(Files(study))
    assert [study.backend_task("b", trials) for trials in ("near", "far")] == ["default", "far"]
    assert study.backend_sets("b", "default") == {"fit": "train"}
    assert "scales" not in scoring.backend_settings("b", "default")
    assert scoring.backend_settings("b", "far")["scales"] == {"within": 0.75, "between": 0.25}
    assert [scoring.copies("b", trials) for trials in ("near", "far")] == [[], ["wet"]]
