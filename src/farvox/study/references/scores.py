"""Faults in back ends, fusions and submissions."""

from collections.abc import Iterator, Mapping
from typing import Any

from farvox.study.data import Data
from farvox.study.plan import BY_TASK, Study, by_task
from farvox.study.references.messages import missing, unknown
from farvox.study.scoring import set_names


def faults(study: Study) -> Iterator[str]:
    yield from _backends(study)
    yield from _fusions(study)
    yield from _submissions(study)


def _tasks(study: Study) -> set[str]:
    return {"default", *(settings["task"] for settings in study.trials.values())}


def _backends(study: Study) -> Iterator[str]:
    for name, backend in study.backends.items():
        place = f"backends.{name}"
        for role in (*BY_TASK, "enrol_copies"):
            choices = by_task(backend.get(role))
            sets = [one for choice in choices.values() for one in set_names(choice)]
            yield from unknown(f"{place}.{role}", choices, _tasks(study), "task")
            yield from unknown(f"{place}.{role}", sets, study.data.names, "set")
            for fault in _unsuitable(study.data, backend, role, sets):
                yield f"{place}.{role}: {fault}"
        files = backend.get("kaldi", {})
        yield from missing(f"{place}.kaldi", files.values())
        has_plda = "plda" in files if files else backend["scoring"] == "plda"
        for role in ("adapt", "interpolate"):
            if backend.get(role) and not has_plda:
                yield f"{place}.{role}: only PLDA can be adapted"
        if backend["shrinkage"] and not (_fits_to_speakers(backend) or backend.get("interpolate")):
            yield f"{place}.shrinkage: this back end fits no LDA or PLDA to shrink"


def _unsuitable(data: Data, backend: Mapping[str, Any], role: str, sets: list[str]) -> Iterator[str]:
    supervised = role == "interpolate" or (role == "fit" and _fits_to_speakers(backend))
    for name in dict.fromkeys(sets):
        if supervised and _hides_labels(data, name):
            yield f"LDA and PLDA need speakers, but those of '{name}' are hidden. Cluster it, or use `adapt`"
        if role == "enrol_copies" and name not in data.of_kind("augment"):
            yield f"'{name}' must be a set with `augment`"


def _fits_to_speakers(backend: Mapping[str, Any]) -> bool:
    return "kaldi" not in backend and (backend["scoring"] == "plda" or bool(backend["lda"]))


def _hides_labels(data: Data, name: str, path: tuple[str, ...] = ()) -> bool:
    # Unknown names and circles are reported elsewhere.
    if name not in data.sets or name in path or data.kind(name) == "cluster":
        return False
    inherited = [_hides_labels(data, parent, (*path, name)) for parent in data.parents(name)]
    # A condition may leave out all the rows of a parent.
    return "labels" in data[name] or (all(inherited) if data[name]["where"] else any(inherited))


def _fusions(study: Study) -> Iterator[str]:
    streams = [f"{system}.{backend}" for system in study.systems for backend in study.backends]
    for name, fusion in study.fusions.items():
        lists = by_task(fusion["fit"])
        found = [
            *unknown(f"fusions.{name}.streams", fusion["streams"], streams, "system.backend"),
            *unknown(f"fusions.{name}.fit", lists, _tasks(study), "task"),
            *unknown(f"fusions.{name}.fit", lists.values(), study.trials, "trial list"),
        ]
        yield from found
        for trials in () if found else lists.values():
            for stream in sorted(set(fusion["streams"]) - set(study.scores(trials))):
                yield f"fusions.{name}: the back end of '{stream}' has no data for the task of '{trials}'"
        if not found:
            yield from (f"fusions.{name}.quality: {fault}" for fault in _unmeasurable(study, name))


def _unmeasurable(study: Study, fusion: str) -> Iterator[str]:
    settings = study.fusions[fusion]
    system, _, backend = settings["streams"][0].partition(".")
    if "duration" in settings["quality"] and "embeddings" in study.systems[system]:
        yield f"the first stream gives the durations, but the outside embeddings of '{system}' have none"
    fused = [trials for trials in study.trials if study.fusion_task(fusion, trials)]
    for trials in fused if "cohort" in settings["quality"] else ():
        if "cohort" not in study.backend_sets(backend, study.trials[trials]["task"]):
            yield f"the first stream's back end, '{backend}', has no `cohort` for '{trials}'"


def _submissions(study: Study) -> Iterator[str]:
    submissions = study.config["submissions"]
    if submissions and not study.config["team"]:
        yield "team: set it to the name that the submission files start with"
    for task, entry in submissions.items():
        yield from unknown(f"submissions.{task}.trials", [entry["trials"]], study.trials, "trial list")
        if entry["trials"] in study.trials:
            scores = study.scores(entry["trials"])
            yield from unknown(f"submissions.{task}.scores", entry["scores"], scores, "score file")
