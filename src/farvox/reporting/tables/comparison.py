"""Whether score files really differ from a baseline: all are measured on the same resamples of speakers."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from farvox.evaluation.intervals import Interval
from farvox.reporting import measures, uncertainty
from farvox.reporting.measures import Result
from farvox.reporting.table import DASH, Cell, Grid, Part, Row, Table, signed
from farvox.reporting.tables.results import read_results, unlabelled_lists

FIGURES = ["difference", "difference_low", "difference_high", "verdict"]
LEGEND = (
    "A difference is the row's figure less the baseline's, on the same resamples. A row is better or worse "
    "if the interval leaves out zero, and else unclear. Of twenty comparisons of equal systems, about one "
    "will seem to show a difference."
)


def comparison_table(settings: Mapping[str, Any]) -> Table:
    metrics, grids, records = settings["metrics"], [], []
    for trials in settings["trials"]:
        if measured := read_results(trials):
            baseline = measured[settings["baseline"]]
            results = {name: _compared(result, baseline, metrics) for name, result in measured.items()}
            grids.append(_grid(trials, results, metrics))
            for score in trials["scores"]:
                names = {"trials": trials["name"], "system": score["owner"], "backend": score["backend"]}
                records.append(names | {"baseline": settings["baseline"]} | results[score["name"]])
    columns = ["trials", "system", "backend", "baseline", *measures.COLUMNS, *uncertainty.COLUMNS]
    columns += [f"{uncertainty.COLUMN_OF[metric]}_{figure}" for metric in metrics for figure in FIGURES]
    return Table(settings["caption"], grids, list(_notes(settings, records)), columns, records)


def verdict(difference: Interval) -> str:
    low, high = difference
    if high < 0:
        return "better"
    return "worse" if low > 0 else "unclear"


def _compared(result: Result, baseline: Result, metrics: Sequence[str]) -> Result:
    found = dict(result)
    for metric in () if result is baseline else metrics:
        column = uncertainty.COLUMN_OF[metric]
        found[f"{column}_difference"] = result[column] - baseline[column]
        if ends := uncertainty.difference(result, baseline, metric):
            found[f"{column}_difference_low"], found[f"{column}_difference_high"] = ends
            found[f"{column}_verdict"] = verdict(ends)
    return found


def _grid(trials: Mapping[str, Any], results: Mapping[str, Result], metrics: Sequence[str]) -> Grid:
    above = Row([Cell.of(""), *(Cell.of(measures.HEADINGS[metric], span=3) for metric in metrics)])
    body = []
    for score in trials["scores"]:
        cells = [cell for metric in metrics for cell in _cells(results[score["name"]], metric)]
        body.append(Row([Cell.of(score["label"]), *cells]))
    headings = ["Measured", "Difference", "Verdict"] * len(metrics)
    return Grid([above, Row.of("System", *headings)], body, trials["label"])


def _cells(result: Result, metric: str) -> list[Cell]:
    column, digits = uncertainty.COLUMN_OF[metric], measures.digits(metric)
    measured = measures.cell(result, [metric], {})
    if f"{column}_difference" not in result:
        return [measured, Cell.of(""), Cell.of("baseline")]
    ends = uncertainty.interval(result, f"{column}_difference") or ()
    interval = " to ".join(signed(end, digits) for end in ends)
    difference = Part(signed(result[f"{column}_difference"], digits), interval=interval)
    found = result.get(f"{column}_verdict", DASH)
    return [measured, Cell([difference]), Cell([Part(found, bold=found == "better")])]


def _notes(settings: Mapping[str, Any], results: Sequence[Result]) -> Iterator[str]:
    if results:
        yield measures.legend(settings["metrics"], settings["p_target"])
        yield LEGEND
    yield from uncertainty.notes(results, settings["metrics"])
    if any(result["cross_validated"] for result in results):
        yield measures.CROSS_VALIDATED
    if unlabelled := unlabelled_lists(settings):
        yield f"Scored, but without labels: {', '.join(unlabelled)}."
