"""The metrics of a score file, as tables hold and show them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from farvox.data.score_files import read_scores
from farvox.data.trials import Trials
from farvox.errors import InputError
from farvox.evaluation import evaluate
from farvox.evaluation.metrics import checked_labels
from farvox.reporting.table import DAGGER, DASH, SEPARATOR, Cell, Part

# COLUMNS by name. The metrics are missing where trials lack a class.
Result = dict[str, Any]

HEADINGS = {"eer": "EER %", "min_dcf": "minDCF", "act_dcf": "actDCF", "cllr": "Cllr", "min_cllr": "minCllr"}
COLUMN_OF = {metric: metric for metric in HEADINGS} | {"eer": "eer_percent"}
COLUMNS = [*COLUMN_OF.values(), "targets", "nontargets", "cross_validated"]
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


def measure(scores: np.ndarray, is_target: np.ndarray, p_target: float) -> Result:
    targets = int(np.count_nonzero(is_target))
    result: Result = {"targets": targets, "nontargets": len(scores) - targets}
    if 0 < targets < len(scores):
        result |= asdict(evaluate(scores, is_target, p_target))
        result["eer_percent"] = 100 * result.pop("eer")
    return result


def measure_list(settings: Mapping[str, Any]) -> dict[str, Result]:
    """By score file. A list without labels has no results."""
    trials, results = load_trials(settings), {}
    if trials.is_target is None:
        return {}
    for score in settings["scores"]:
        result = measure(read_scores(Path(score["file"]), trials), trials.is_target, settings["p_target"])
        results[score["name"]] = result | {"cross_validated": is_cross_validated(score)}
    return results


def shown(result: Result, metric: str) -> str:
    return f"{result[COLUMN_OF[metric]]:.{2 if metric == 'eer' else 4}f}"


def heading(metrics: Sequence[str]) -> str:
    return SEPARATOR.join(HEADINGS[metric] for metric in metrics)


def best(results: Iterable[Result], metrics: Sequence[str]) -> dict[str, str]:
    """The lowest figure of each metric, as shown. A metric in which all are equal has none."""
    measured = [result for result in results if "min_dcf" in result]
    figures = {metric: {shown(result, metric) for result in measured} for metric in metrics}
    return {metric: min(texts, key=float) for metric, texts in figures.items() if len(texts) > 1}


def cell(result: Result | None, metrics: Sequence[str], bold: Mapping[str, str], span: int = 1) -> Cell:
    if not result or "min_dcf" not in result:
        return Cell.of(DASH, span=span)
    texts = {metric: shown(result, metric) for metric in metrics}
    parts = [Part(text, bold=text == bold.get(metric)) for metric, text in texts.items()]
    return Cell(parts, span, result["cross_validated"])


def legend(metrics: Sequence[str], p_target: float) -> str:
    prior = f" The DCF's target prior is {p_target:g}." if {"min_dcf", "act_dcf"} & set(metrics) else ""
    return f"{heading(metrics)}; lower is better.{prior}"
