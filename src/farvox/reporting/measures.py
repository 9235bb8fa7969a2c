"""The metrics of a score file, as tables hold and show them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from farvox.data.score_files import read_scores
from farvox.data.trials import Trials
from farvox.errors import InputError
from farvox.evaluation import evaluate
from farvox.evaluation.bootstrap import Bootstrap
from farvox.evaluation.metrics import checked_labels
from farvox.reporting import uncertainty
from farvox.reporting.table import DAGGER, DASH, SEPARATOR, Cell, Part

# COLUMNS and `uncertainty.COLUMNS` by name. The metrics are missing where trials lack a class.
Result = dict[str, Any]

HEADINGS = {"eer": "EER %", "min_dcf": "minDCF", "act_dcf": "actDCF", "cllr": "Cllr", "min_cllr": "minCllr"}
COLUMN_OF = {metric: metric for metric in HEADINGS} | uncertainty.COLUMN_OF
COLUMNS = [*COLUMN_OF.values(), "targets", "nontargets", "cross_validated"]
TIED = "A figure is underlined if a paired comparison cannot tell it from the best."
CROSS_VALIDATED = (
    f"{DAGGER}Cross-validated by speaker, since the list shares speakers with the one that the fusion was "
    "fitted on."
)


def load_trials(settings: Mapping[str, Any]) -> Trials:
    """A list with both classes, or one without labels."""
    trials = Trials.load(*map(Path, settings["files"]))
    if trials.is_target is not None:
        try:
            checked_labels(trials.is_target)
        except InputError as error:
            raise InputError(f"trials.{settings['name']}: cannot be evaluated: {error}") from error
    return trials


def is_cross_validated(score: Mapping[str, Any]) -> bool:
    return bool(score["notes"]) and json.loads(Path(score["notes"]).read_bytes())["cross_validated"]


def measure(scores: np.ndarray, bootstrap: Bootstrap, p_target: float) -> Result:
    targets = int(np.count_nonzero(bootstrap.is_target))
    result: Result = {"targets": targets, "nontargets": len(scores) - targets}
    if 0 < targets < len(scores):
        result |= asdict(evaluate(scores, bootstrap.is_target, p_target))
        result["eer_percent"] = 100 * result.pop("eer")
        result |= uncertainty.assess(result, scores, bootstrap, p_target)
    return result


def caveats(score: Mapping[str, Any], trials: Trials) -> Result:
    inferred = bool(trials.sides["speaker"].null_count)
    return {"cross_validated": is_cross_validated(score), "speakers_inferred": inferred}


def measure_list(settings: Mapping[str, Any]) -> dict[str, Result]:
    """By score file. A list without labels has no results."""
    trials, results = load_trials(settings), {}
    if trials.is_target is None:
        return {}
    bootstrap = uncertainty.bootstrap_of(trials, settings["seed"])
    for score in settings["scores"]:
        result = measure(read_scores(Path(score["file"]), trials), bootstrap, settings["p_target"])
        results[score["name"]] = result | caveats(score, trials)
    return results


def digits(metric: str) -> int:
    return 2 if metric == "eer" else 4


def shown(result: Result, metric: str) -> str:
    return f"{result[COLUMN_OF[metric]]:.{digits(metric)}f}"


def shown_interval(result: Result, metric: str) -> str:
    """With fewer digits than its figure, unless it is narrow."""
    if not (ends := uncertainty.interval(result, COLUMN_OF[metric])):
        return ""
    places = digits(metric) // 2
    while places < digits(metric) and ends[1] - ends[0] < 3 * 10**-places:
        places += 1
    return DASH.join(f"{end:.{places}f}" for end in ends)


def heading(metrics: Sequence[str]) -> str:
    return SEPARATOR.join(HEADINGS[metric] for metric in metrics)


def best(results: Iterable[Result], metrics: Sequence[str]) -> dict[str, Result]:
    """The result with the lowest figure of each metric. A metric in which all look equal has none."""
    measured = [result for result in results if "min_dcf" in result]
    varied = [metric for metric in metrics if len({shown(result, metric) for result in measured}) > 1]
    return {metric: min(measured, key=itemgetter(COLUMN_OF[metric])) for metric in varied}


def cell(result: Result | None, metrics: Sequence[str], best: Mapping[str, Result], span: int = 1) -> Cell:
    if not result or "min_dcf" not in result:
        return Cell.of(DASH, span=span)
    parts = [_part(result, metric, best.get(metric)) for metric in metrics]
    return Cell(parts, span, result["cross_validated"])


def _part(result: Result, metric: str, best: Result | None) -> Part:
    text = shown(result, metric)
    bold = best is not None and text == shown(best, metric)
    behind = uncertainty.difference(result, best, metric) if best and not bold else None
    return Part(
        text,
        bold=bold,
        underlined=behind is not None and behind[0] <= 0,
        doubtful=uncertainty.has_few_errors(result, metric),
        interval=shown_interval(result, metric),
    )


def legend(metrics: Sequence[str], p_target: float) -> str:
    prior = f" The DCF's target prior is {p_target:g}." if {"min_dcf", "act_dcf"} & set(metrics) else ""
    return f"{heading(metrics)}; lower is better.{prior}"
