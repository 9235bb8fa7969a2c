"""What each kind of figure reads and shows."""

from farvox.study.plan import by_task
from farvox.study.report import Job, Report
from farvox.study.report_entries import trained_systems


def score_files(report: Report, name: str) -> Job:
    """For every kind that draws some score files of some lists."""
    study, settings = report.study, report.figures[name].settings
    lists = []
    for trials in settings["trials"] or study.trials:
        scores = study.scores(trials)
        if shown := [score for score in settings["scores"] or scores if score in scores]:
            lists.append(report.scored(trials, shown))
    return Job([path for job in lists for path in job.inputs], {"lists": [job.settings for job in lists]})


det = bayes_error = distributions = score_files


def training(report: Report, name: str) -> Job:
    names = report.figures[name].settings["systems"] or trained_systems(report.study)
    systems = [report.named("systems", system) | {"file": report.files.history(system)} for system in names]
    return Job([system["file"] for system in systems], {"systems": systems})


def tsne(report: Report, name: str) -> Job:
    files, settings = report.files, report.figures[name].settings
    drawn, systems, paths = settings["set"], [], []
    for system in settings["systems"]:
        embedded = files.embedded(system, [drawn])
        systems.append(report.named("systems", system) | {"indexes": embedded["shards"]})
        paths += embedded["shards"] + embedded["archives"]
    resolved = {"systems": systems, "file": files.table(drawn), "seed": report.study.seed}
    return Job([files.table(drawn), *paths], settings | resolved)


def fusion(report: Report, name: str) -> Job:
    study, drawn = report.study, report.figures[name].settings["name"]
    streams = [stream.split(".") for stream in study.fusions[drawn]["streams"]]
    fits = [
        {"label": study.label("trials", trials), "file": report.files.fusion(drawn, task)}
        for task, trials in by_task(study.fusions[drawn]["fit"]).items()
    ]
    settings = {
        "streams": [
            report.named("systems", system) | {"backend": study.label("backends", backend)}
            for system, backend in streams
        ],
        "fits": fits,
    }
    return Job([fit["file"] for fit in fits], settings)
