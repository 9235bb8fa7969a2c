"""One list's results by one or two conditions of its enrolments and tests."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from farvox import tabular
from farvox.archives.index import usable
from farvox.data.score_files import read_scores
from farvox.data.trials import Trials
from farvox.errors import InputError
from farvox.reporting import measures, uncertainty
from farvox.reporting.conditions import Condition, axis_label, side_of
from farvox.reporting.measures import Result
from farvox.reporting.table import DASH, Cell, Table
from farvox.reporting.tables.layers import Key, Layer, arrange

MOST_CELLS = 2500
SECONDS = ["mean_enrol_seconds", "mean_test_seconds"]


def breakdown_table(settings: Mapping[str, Any], place: str) -> Table:
    listed, axes = settings["trials"], settings["axes"]
    headings = [f"{side_of(axis)}_{axis[side_of(axis)]}" for axis in axes]
    if len(set(headings)) < len(headings):
        raise InputError(f"{place}: its rows and columns are the same condition")
    columns = ["trials", "system", "backend", *headings, *measures.COLUMNS]
    columns += (SECONDS if settings["indexes"] else []) + uncertainty.COLUMNS
    trials = measures.load_trials(listed)
    if trials.is_target is None:
        return Table(settings["caption"], [], [f"{listed['label']} has no labels."], columns, [])

    conditions = [Condition.of_trials(trials, axis, place) for axis in axes]
    cells = dict(_cells(conditions, place))
    seconds = _mean_seconds(trials, settings["indexes"], cells) if settings["indexes"] else {}
    bootstrap, layers, records = uncertainty.bootstrap_of(trials, listed["seed"]), [], []
    for score in listed["scores"]:
        scores, caveats = read_scores(Path(score["file"]), trials), measures.caveats(score, trials)
        results = {}
        for key, rows in cells.items():
            result = measures.measure(scores[rows], bootstrap[rows], listed["p_target"])
            # Cells hold different trials, and are not compared.
            result.pop("resampled", None)
            results[key] = result | caveats | seconds.get(key, {})
            names = {"trials": listed["name"], "system": score["owner"], "backend": score["backend"]}
            values = ["(all)" if value is None else value for value in key]
            records.append(names | dict(zip(headings, values, strict=True)) | results[key])
        layers.append(_results_layer(score["label"], results, settings["metrics"]))
    if seconds:
        layers.append(_pairs_layer("Mean seconds, enrolment / test", seconds, SECONDS, ".2f"))
    layers.append(_pairs_layer("Target / non-target trials", results, ["targets", "nontargets"], ","))

    grids = arrange(layers, [axis_label(axis) for axis in axes], [found.values for found in conditions])
    return Table(settings["caption"], grids, list(_notes(settings, records)), columns, records)


def _notes(settings: Mapping[str, Any], results: Sequence[Result]) -> Iterator[str]:
    listed = settings["trials"]
    yield f"{listed['label']}: {measures.legend(settings['metrics'], listed['p_target'])}"
    yield "The best condition is bold."
    yield from uncertainty.notes(results, settings["metrics"])
    if any("min_dcf" not in result for result in results):
        yield "A dash stands where there are no targets or no non-targets."
    if any(result["cross_validated"] for result in results):
        yield measures.CROSS_VALIDATED


def _cells(conditions: Sequence[Condition], place: str) -> Iterator[tuple[Key, np.ndarray]]:
    """The trials of each cell, and of each margin."""
    if (count := math.prod(len(condition.values) for condition in conditions)) > MOST_CELLS:
        raise InputError(f"{place}: would have {count:,} cells; give `bins`, or a column with fewer values")
    pooled = Condition([""], np.zeros_like(conditions[0].codes))
    for chosen in itertools.product(*([condition, pooled] for condition in conditions)):
        shape = [len(condition.values) for condition in chosen]
        # NumPy sorts 16-bit numbers in linear time.
        numbers = np.ravel_multi_index([condition.codes for condition in chosen], shape).astype(np.int16)
        ends = np.bincount(numbers, minlength=math.prod(shape)).cumsum()
        keys = itertools.product(*([None] if found is pooled else found.values for found in chosen))
        order = np.argsort(numbers, kind="stable").astype(np.int32)
        yield from zip(keys, np.split(order, ends[:-1]), strict=True)


def _mean_seconds(
    trials: Trials, indexes: Sequence[str], cells: Mapping[Key, np.ndarray]
) -> dict[Key, Result]:
    lengths = _side_seconds(trials, tabular.concatenate(tabular.read(Path(path)) for path in indexes))
    means: dict[Key, Result] = {key: {} for key in cells}
    for key, rows in cells.items():
        for name, sides in zip(SECONDS, (trials.enrol, trials.test), strict=True):
            if len(rows) and np.isfinite(mean := lengths[sides[rows]].mean()):
                means[key][name] = float(mean)
    return means


def _side_seconds(trials: Trials, index: pa.Table) -> np.ndarray:
    """The summed length of each side's utterances. NaN for imported features and embeddings."""
    index = usable(index)
    entries = tabular.positions(trials.members["id"], index["id"])
    members, seconds = trials.members.filter(entries >= 0), index["seconds"].to_numpy()[entries[entries >= 0]]
    sides, (groups, names) = members["_side"].to_numpy().astype(np.int64), tabular.codes(members["group"])
    first_channels = np.unique(sides * len(names) + groups, return_index=True)[1]
    return np.bincount(sides[first_channels], seconds[first_channels], len(trials.names))


def _results_layer(title: str, results: Mapping[Key, Result], metrics: Sequence[str]) -> Layer:
    best = measures.best([result for key, result in results.items() if None not in key], metrics)
    cells = {
        key: measures.cell(result, metrics, {} if None in key else best) for key, result in results.items()
    }
    return Layer(title, cells)


def _pairs_layer(title: str, results: Mapping[Key, Result], names: Sequence[str], form: str) -> Layer:
    def cell(result: Result) -> Cell:
        return Cell.of(*(format(result[name], form) if name in result else DASH for name in names))

    return Layer(title, {key: cell(result) for key, result in results.items()})
