"""Faults in back ends, fusions and submissions."""

from collections.abc import Iterator

from farvox.study.plan import BY_TASK, Study, by_task
from farvox.study.references.messages import missing, unknown


def faults(study: Study) -> Iterator[str]:
    yield from _backends(study)
    yield from _fusions(study)
    yield from _submissions(study)


def _tasks(study: Study) -> set[str]:
    return {"default", *(settings["task"] for settings in study.trials.values())}


def _backends(study: Study) -> Iterator[str]:
    for name, backend in study.backends.items():
        for role in BY_TASK:
            sets = by_task(backend.get(role))
            yield from unknown(f"backends.{name}.{role}", sets, _tasks(study), "task")
            yield from unknown(f"backends.{name}.{role}", sets.values(), study.data.names, "set")
        files = backend.get("kaldi", {})
        yield from missing(f"backends.{name}.kaldi", files.values())
        if backend.get("adapt") and not ("plda" in files if files else backend["scoring"] == "plda"):
            yield f"backends.{name}.adapt: only PLDA can be adapted"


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


def _submissions(study: Study) -> Iterator[str]:
    submissions = study.config["submissions"]
    if submissions and not study.config["team"]:
        yield "team: set it to the name that the submission files start with"
    for task, entry in submissions.items():
        yield from unknown(f"submissions.{task}.trials", [entry["trials"]], study.trials, "trial list")
        if entry["trials"] in study.trials:
            scores = study.scores(entry["trials"])
            yield from unknown(f"submissions.{task}.scores", entry["scores"], scores, "score file")
