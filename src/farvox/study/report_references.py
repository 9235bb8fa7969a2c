"""Finds the names that a study's tables and figures mention but that it does not have."""

from collections.abc import Collection, Iterator

from farvox.errors import InputError
from farvox.study.plan import Study
from farvox.study.references.messages import unknown
from farvox.study.report_entries import Entries, Entry, trained_systems
from farvox.study.report_published import read_published
from farvox.study.report_rows import compared_scores, shown_rows
from farvox.study.usage import STAGES


def report_faults(study: Study) -> Iterator[str]:
    if "results" in study.tables:
        yield "tables.results: this name is taken by the table of all results; choose another"
    if STAGES in study.tables:
        yield f"tables.{STAGES}: this name is taken by the table of time and memory; choose another"
    for section, entries in (("tables", Entries.tables(study)), ("figures", Entries.figures(study))):
        for entry in entries.own:
            place = f"{section}.{entry.name}.{entry.kind}"
            for key, (known, what) in _choices(study, entry).items():
                names = entry.settings[key] or []
                yield from unknown(
                    f"{place}.{key}", [names] if isinstance(names, str) else names, known, what
                )
            if entry.kind == "comparison":
                yield from _nothing_to_compare(study, entry, place)
            if entry.settings.get("published"):
                yield from _published(study, entry, f"{place}.published")


def _choices(study: Study, entry: Entry) -> dict[str, tuple[Collection[str], str]]:
    """For each setting that holds names: those that it may hold, and what to call them."""
    trials, sets = (study.trials, "trial list"), (study.data.names, "set or corpus")
    match entry.kind:
        case "results":
            rows = ([*study.systems, *study.fusions], "system or fusion")
            return {"rows": rows, "trials": trials, "backends": (study.backends, "back end")}
        case "breakdown":
            return {"trials": trials, "scores": _scores(study, [entry.settings["trials"]])}
        case "comparison":
            scores = _scores(study, entry.settings["trials"] or [])
            return {"trials": trials, "baseline": scores, "scores": scores}
        case "architecture":
            networks = [name for name, system in study.systems.items() if "frontend" in system]
            return {"systems": (networks, "system with a network")}
        case "data":
            return {"sets": sets, "within": sets}
        case "det" | "bayes_error" | "distributions":
            return {"trials": trials, "scores": _scores(study, entry.settings["trials"] or [])}
        case "training":
            return {"systems": (trained_systems(study), "trained system")}
        case "tsne":
            return {"systems": (study.systems, "system"), "set": sets}
        case _:
            return {"name": (study.fusions, "fusion")}


def _scores(study: Study, lists: list[str]) -> tuple[Collection[str], str]:
    known = [trials for trials in lists if trials in study.trials] or list(study.trials)
    return dict.fromkeys(name for trials in known for name in study.scores(trials)), "score file"


def _nothing_to_compare(study: Study, entry: Entry, place: str) -> Iterator[str]:
    lists = [trials for trials in entry.settings["trials"] or study.trials if trials in study.trials]
    if not any(compared_scores(study, entry.settings, trials) for trials in lists):
        yield f"{place}: none of its trial lists has both the baseline and another of its score files"


def _published(study: Study, entry: Entry, place: str) -> Iterator[str]:
    try:
        figures = read_published(entry.settings["published"])["figures"]
    except InputError as error:
        yield f"{place}: {error}"
        return
    lists = entry.settings["trials"] or study.trials
    owners = {name.partition(".")[0] for trials in lists for name in figures.get(trials, {})}
    if owners.isdisjoint(shown_rows(study, entry.settings)):
        yield f"{place}: has no figure for any of this table's trial lists and rows; they are matched by name"
