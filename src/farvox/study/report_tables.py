"""What each kind of table reads and shows."""

from typing import Any

from farvox.study.data import Data
from farvox.study.plan import in_order
from farvox.study.report import Job, Report
from farvox.study.report_published import read_published
from farvox.study.report_rows import compared_scores, shown_rows, shown_scores, unadapted

PITCH_VALUES = 3


def metrics(report: Report, trials: str, table: str | None = None) -> Job:
    """Without labels, so that renaming a system does not read its scores again."""
    job = report.scored(trials, _shown(report, table or "results", trials))
    scores = [{key: score[key] for key in ("name", "file", "notes")} for score in job.settings["scores"]]
    settings = {key: job.settings[key] for key in ("name", "files", "p_target")}
    return Job(job.inputs, settings | {"scores": scores, "seed": report.study.seed})


def _shown(report: Report, table: str, trials: str) -> list[str]:
    entry = report.tables[table]
    choose = compared_scores if entry.kind == "comparison" else shown_scores
    return choose(report.study, entry.settings, trials)


def _measured_lists(report: Report, table: str) -> list[dict[str, Any]]:
    """A table's trial lists, each with its score files and the file of their metrics."""
    lists = []
    for trials in report.tables[table].settings["trials"] or report.study.trials:
        shown = _shown(report, table, trials)
        file = report.metrics_file(trials, None if set(shown) == set(report.study.scores(trials)) else table)
        scores = [report.score(trials, score) for score in shown]
        lists.append(report.named("trials", trials) | {"metrics": file, "scores": scores})
    return lists


def results(report: Report, name: str) -> Job:
    study, entry, lists = report.study, report.tables[name], _measured_lists(report, name)
    published = entry.settings["published"]
    settings = {
        "caption": entry.caption,
        "rows": [_row(report, row) for row in shown_rows(study, entry.settings)],
        "backends": [report.named("backends", one) for one in entry.settings["backends"] or study.backends],
        "trials": lists,
        "metrics": entry.settings["metrics"],
        "p_target": study.config["p_target"],
        "published": read_published(published) if published else None,
    }
    return Job([trials["metrics"] for trials in lists], settings)


def _row(report: Report, name: str) -> dict[str, Any]:
    section = "systems" if name in report.study.systems else "fusions"
    return report.named(section, name) | {"unadapted": unadapted(report.study, name)}


def comparison(report: Report, name: str) -> Job:
    entry = report.tables[name]
    lists = [trials for trials in _measured_lists(report, name) if trials["scores"]]
    settings = {
        "caption": entry.caption,
        "baseline": entry.settings["baseline"],
        "trials": lists,
        "metrics": entry.settings["metrics"],
        "p_target": report.study.config["p_target"],
    }
    return Job([trials["metrics"] for trials in lists], settings)


def breakdown(report: Report, name: str) -> Job:
    study, entry = report.study, report.tables[name]
    trials, scores = entry.settings["trials"], entry.settings["scores"]
    scored = report.scored(trials, scores)
    indexes = []
    if entry.settings["durations"]:
        # The index of a system's embeddings has each recording's length.
        stream = study.fusions[scores[0]]["streams"][0] if scores[0] in study.fusions else scores[0]
        system = stream.partition(".")[0]
        indexes = report.files.embedding_shards(system, study.data.trial_sets(trials), "arrow")
    settings = {
        "caption": entry.caption,
        "trials": scored.settings | {"seed": study.seed},
        "axes": [entry.settings[axis] for axis in ("rows", "columns") if axis in entry.settings],
        "metrics": entry.settings["metrics"],
        "indexes": indexes,
    }
    return Job(scored.inputs + indexes, settings)


def architecture(report: Report, name: str) -> Job:
    entry = report.tables[name]
    systems: list[dict[str, Any]] = []
    for system in entry.settings["systems"]:
        losses = [objective["loss"] for objective in report.study.systems[system].get("objectives", [])]
        systems.append(report.named("systems", system) | {"losses": losses} | _network(report, system))
    models = [system["model"] for system in systems if "model" in system]
    return Job(models, {"caption": entry.caption, "systems": systems})


def _network(report: Report, name: str) -> dict[str, Any]:
    """A design to build, or else a model to load."""
    study, system = report.study, report.study.systems[name]
    if "start" in system:
        start = system["start"]
        return _network(report, start) if start in study.systems else {"model": start}
    frontend = study.frontends[system["frontend"]]
    if "archives" in frontend:
        return {"model": report.files.model(name)}
    inputs = frontend["bins"] + (PITCH_VALUES if frontend["pitch"] else 0)
    return {"design": in_order(system["network"]), "inputs": inputs}


def data(report: Report, name: str) -> Job:
    study, entry = report.study, report.tables[name]

    def described(one: str) -> dict[str, str]:
        return {"name": one, "label": study.data[one].get("label", one), "file": report.files.table(one)}

    sets = [described(one) for one in entry.settings["sets"]]
    within = [described(one) for one in entry.settings["within"]]
    drawn_from = _origins(study.data, entry.settings["sets"])
    copies = [
        # Its sources say what is copied, and need no audio to be rendered.
        {
            "effects": _effects(study.data[one]["augment"]),
            "file": f"{report.files.results}/data/{one}/sources.arrow",
        }
        for one in study.data.of_kind("augment")
        if drawn_from & _origins(study.data, study.data.parents(one))
        for _ in study.data[one]["augment"]["speeds"]
    ]
    settings = {
        "caption": entry.caption,
        "sets": sets,
        "within": within,
        "copies": copies,
        "seed": study.seed,
    }
    return Job([part["file"] for part in [*sets, *within, *copies]], settings)


def _origins(data: Data, names: list[str]) -> set[str]:
    """The corpora and derived sets whose rows these sets select."""
    selections = [name for name in names if data.kind(name) == "selection"]
    return (set(names) - set(selections)).union(*(_origins(data, data.parents(name)) for name in selections))


def _effects(augment: dict[str, Any]) -> str:
    effects = {"reverberation": augment["rooms"], "noise": augment["noises"]}
    effects["changes of speed"] = augment["speeds"] != [1]
    return " and ".join(effect for effect, sounds in effects.items() if sounds)
