"""Faults in corpora, sets, aliases and trial lists."""

from collections.abc import Iterator

from farvox.errors import InputError, suggestion
from farvox.sources.kinds import READERS
from farvox.study.catalogue import catalogue
from farvox.study.data import Data
from farvox.study.plan import Study
from farvox.study.references.messages import circle, missing, unknown


def faults(study: Study) -> Iterator[str]:
    found = [*_data(study), *_aliases(study), *_trials(study)]
    # A set's ancestors can be traced only if every name exists and none lies on a circle.
    yield from found or _tested_speeds(study)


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
        if data.kind(name) == "augment" and not data.sounds(name) and not _changes_speed(data, name):
            yield f"sets.{name}.augment: give rooms, noises or speeds"
        if data.kind(name) == "join" and "speaker" in map(str.lower, data[name]["join"]["by"]):
            yield f"sets.{name}.join.by: joining by speaker would leak the labels; name a session's column"
    yield from circle("sets", needs)


def _changes_speed(data: Data, name: str) -> bool:
    return data.kind(name) == "augment" and data[name]["augment"]["speeds"] != [1]


def _tested_speeds(study: Study) -> Iterator[str]:
    for name in sorted(study.data.ancestors(study.tested_sets)):
        if _changes_speed(study.data, name):
            yield f"sets.{name}: its `speeds` make new speakers to learn from, so no trials may draw on it"


def _aliases(study: Study) -> Iterator[str]:
    if path := study.config["aliases"]:
        yield from missing("aliases", [path])
        for name in sorted(study.data.corpora.keys() & study.learned_sets):
            yield f"aliases: they apply to sets; learn from a set with `from: {name}`, not from the corpus"


def _trials(study: Study) -> Iterator[str]:
    for name, settings in study.trials.items():
        yield from unknown(f"trials.{name}", study.data.trial_sets(name), study.data.names, "set or corpus")
        for file in (settings[key] for key in ("file", "models") if key in settings):
            yield from _list_file(study.data, name, file)


def _list_file(data: Data, trials: str, file: str) -> Iterator[str]:
    place, name = f"trials.{trials}", data.trials[trials].get("corpus")
    if name is not None and data.corpora.get(name, {}).get("catalogue") not in catalogue():
        yield from unknown(f"{place}.corpus", [name], data.of_kind("catalogue"), "catalogue corpus")
    elif path := data.list_on_disk(trials, file):
        yield from missing(place, [path])
    elif file not in (corpus := data.catalogued(name)).lists:
        hint = (
            f" It is none of the catalogue's lists. {suggestion(file, corpus.lists)}" if corpus.lists else ""
        )
        yield f"{place}: its file lies under corpora.{name}.root, which is not set.{hint}"
    elif (part := corpus.lists[file].get("part")) and part not in corpus.parts:
        yield f"{place}: {file} comes with the part '{part}'; add that to corpora.{name}.parts"
