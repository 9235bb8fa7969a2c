"""Faults in corpora, sets, aliases and trial lists."""

from collections.abc import Iterator

from farvox.errors import InputError
from farvox.sources.kinds import READERS
from farvox.study.plan import Study
from farvox.study.references.messages import circle, missing, unknown


def faults(study: Study) -> Iterator[str]:
    yield from _data(study)
    yield from _aliases(study)
    yield from _trials(study)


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
    yield from circle("sets", needs)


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
