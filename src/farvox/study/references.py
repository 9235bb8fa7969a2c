"""Finds the names and files that a study mentions but does not have."""

import graphlib
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from farvox.errors import InputError, suggestion
from farvox.sources.kinds import READERS
from farvox.study.data import sounds_of
from farvox.study.plan import BY_TASK, Study, by_task


def faults(study: Study) -> Iterator[str]:
    for check in (_data, _aliases, _trials, _systems, _backends, _fusions, _submissions):
        yield from check(study)


def unknown(place: str, names: Iterable[str], known: Collection[str], what: str) -> Iterator[str]:
    return (
        f"{place}: there is no {what} '{name}'. {suggestion(name, known)}"
        for name in names
        if name not in known
    )


def missing(place: str, paths: Iterable[str]) -> Iterator[str]:
    return (f"{place}: {path} does not exist" for path in paths if not Path(path).exists())


def _circle(section: str, dependencies: dict[str, list[str]]) -> Iterator[str]:
    try:
        graphlib.TopologicalSorter(dependencies).prepare()
    except graphlib.CycleError as error:
        yield f"{section}: these depend on each other in a circle: {', '.join(error.args[1])}"


def _data(study: Study) -> Iterator[str]:
    data = study.data
    for name in data.corpora:
        if name in data.sets:
            yield f"sets.{name}: a corpus has the same name"
        elif (kind := data.kind(name)) in READERS:
            yield from missing(f"corpora.{name}.{kind}", [data[name][kind]])
        elif kind == "catalogue":
            try:
                data.catalogued(name).check()
            except InputError as error:
                yield str(error)
    needs = {name: data.parents(name) + data.sounds(name) for name in data.sets}
    for name, needed in needs.items():
        yield from unknown(f"sets.{name}", needed, data.names, "set or corpus")
        if data.kind(name) == "augment" and not data.sounds(name):
            yield f"sets.{name}.augment: give rooms, noises or both"
    yield from _circle("sets", needs)


def _aliases(study: Study) -> Iterator[str]:
    if path := study.config["aliases"]:
        yield from missing("aliases", [path])
        for name in sorted(study.data.corpora.keys() & study.learned_sets):
            yield f"aliases: they apply to sets; learn from a set with `from: {name}`, not from the corpus"


def _trials(study: Study) -> Iterator[str]:
    for name, settings in study.trials.items():
        yield from unknown(f"trials.{name}", study.data.trial_sets(name), study.data.names, "set or corpus")
        if "corpus" not in settings or study.data.corpora.get(settings["corpus"], {}).get("root"):
            yield from missing(f"trials.{name}", study.data.trial_files(name).values())
        else:
            yield f"trials.{name}: its file lies under corpora.{settings['corpus']}.root, which is not set"


def _systems(study: Study) -> Iterator[str]:
    for name, frontend in study.frontends.items():
        yield from missing(f"frontends.{name}.archives", frontend.get("archives", []))
    for name, system in study.systems.items():
        place = f"systems.{name}"
        if "embeddings" in system:
            yield from missing(f"{place}.embeddings", system["embeddings"])
            if "frontend" in system:
                yield f"{place}: outside embeddings take no front end and no training"
            continue
        yield from unknown(place, [system["frontend"]], study.frontends, "front end")
        yield from unknown(
            place, study.trained_sets(name) + study.training_sounds(name), study.data.names, "set"
        )
        if "start" in system and not Path(system["start"]).is_file():
            trained = [other for other, settings in study.systems.items() if "embeddings" not in settings]
            yield from unknown(f"{place}.start", [system["start"]], trained, "model file or system")
        frontend = study.frontends.get(system["frontend"], {})
        for augment in filter(None, (objective["augment"] for objective in system.get("objectives", []))):
            if frontend.get("pitch") or "archives" in frontend:
                yield f"{place}: augmenting on the fly needs a front end with `pitch: false`, no `archives`"
            if not sounds_of(augment):
                yield f"{place}: augment needs rooms, noises or both"
    yield from _circle("systems", {name: [s["start"]] for name, s in study.systems.items() if "start" in s})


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
