"""How sure a result is: its intervals, its errors, and how it compares with another on the same resamples."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from farvox.data.trials import Trials
from farvox.evaluation.bootstrap import Bootstrap
from farvox.evaluation.intervals import FEWEST_SPEAKERS, Estimate, Interval
from farvox.evaluation.metrics import ENOUGH_ERRORS, fewest_errors
from farvox.evaluation.speakers import speaker_numbers
from farvox.reporting.table import WARNING

# The metrics that have intervals, with their columns and those columns' units.
COLUMN_OF = {"eer": "eer_percent", "min_dcf": "min_dcf"}
SCALES = {"eer": 100, "min_dcf": 1}
COLUMNS = [
    *(f"{column}_{end}" for column in COLUMN_OF.values() for end in ("low", "high")),
    *(f"{metric}_errors" for metric in COLUMN_OF),
    "speakers",
]

Measured = Mapping[str, Any]


def bootstrap_of(trials: Trials, seed: int) -> Bootstrap:
    assert trials.is_target is not None
    speakers = np.unique(speaker_numbers(trials)[0], return_inverse=True)[1].astype(np.int32)
    return Bootstrap.of(speakers[trials.enrol], speakers[trials.test], trials.is_target, seed)


def assess(result: Measured, scores: np.ndarray, bootstrap: Bootstrap, p_target: float) -> dict[str, Any]:
    """COLUMNS for a result, and each metric's `resampled` figures."""
    errors = fewest_errors(scores, bootstrap.is_target, p_target)
    found: dict[str, Any] = {f"{metric}_errors": count for metric, count in errors.items()}
    found["speakers"] = bootstrap.speakers
    if found["speakers"] < FEWEST_SPEAKERS:
        return found
    resampled = bootstrap.metrics(scores, p_target)
    found["resampled"] = {metric: figures.round(9).tolist() for metric, figures in resampled.items()}
    for metric, column in COLUMN_OF.items():
        if ends := _estimate({**result, **found}, metric).interval():
            found[f"{column}_low"], found[f"{column}_high"] = (SCALES[metric] * end for end in ends)
    return found


def interval(result: Measured, column: str) -> Interval | None:
    return (result[f"{column}_low"], result[f"{column}_high"]) if f"{column}_low" in result else None


def has_few_errors(result: Measured, metric: str) -> bool:
    return result.get(f"{metric}_errors", ENOUGH_ERRORS) < ENOUGH_ERRORS


def difference(result: Measured, other: Measured, metric: str) -> Interval | None:
    """In the unit of the metric's column. Both results are of the same trials."""
    if metric not in result.get("resampled", ()):
        return None
    low, high = _estimate(result, metric).difference(_estimate(other, metric))
    return SCALES[metric] * low, SCALES[metric] * high


def change_percent(result: Measured, other: Measured, metric: str) -> Interval | None:
    if "resampled" not in result:
        return None
    ratio = _estimate(result, metric).ratio(_estimate(other, metric))
    return (100 * (ratio[0] - 1), 100 * (ratio[1] - 1)) if ratio else None


def _estimate(result: Measured, metric: str) -> Estimate:
    value = result[COLUMN_OF[metric]] / SCALES[metric]
    return Estimate(value, np.array(result["resampled"][metric]), result["speakers"])


def notes(results: Collection[Measured], metrics: Iterable[str]) -> Iterator[str]:
    figures = [(result, metric) for metric in metrics if metric in COLUMN_OF for result in results]
    figures = [(result, metric) for result, metric in figures if "speakers" in result]
    intervals = [interval(result, COLUMN_OF[metric]) for result, metric in figures]
    if any(intervals):
        yield "Brackets hold 95 % intervals, by bootstrap over speakers."
    if not all(intervals):
        yield f"A figure has no interval if it never varies or has under {FEWEST_SPEAKERS} target speakers."
    if any(intervals) and any(result["speakers_inferred"] for result, _ in figures):
        yield "Speakers without labels are inferred from target trials, so intervals may be too narrow."
    if any(has_few_errors(result, metric) for result, metric in figures):
        yield f"A figure marked {WARNING} rests on under {ENOUGH_ERRORS} misses or false alarms."
