"""Systems and fusions by trial list and back end, with any published figures under ours."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from farvox.reporting import adaptation, measures, uncertainty
from farvox.reporting.measures import Result
from farvox.reporting.table import DASH, Cell, Grid, Row, Table

MOST_COLUMNS = 5
COLUMNS = ["trials", "system", "backend", "source", *measures.COLUMNS, *adaptation.COLUMNS]
COLUMNS += [*uncertainty.COLUMNS, *adaptation.INTERVAL]
PUBLISHED_COLUMNS = measures.COLUMN_OF | {"eer_change": adaptation.CHANGE}


@dataclass(frozen=True)
class Block:
    """One trial list's columns. Both kinds of figure are by the name of the score file."""

    name: str
    label: str
    backends: Sequence[Mapping[str, str]]
    measured: Mapping[str, Result]
    published: Mapping[str, Mapping[str, str]]

    @property
    def headings(self) -> list[str]:
        """A column for each back end, and then, beside adapted systems, one for each back end's change."""
        labels = [backend["label"] for backend in self.backends]
        changes = [f"{label} change" for label in labels] if len(labels) > 1 else ["EER change"]
        return (labels or [""]) + (changes if self._has_changes else [])

    @property
    def width(self) -> int:
        return len(self.headings)

    @property
    def _has_changes(self) -> bool:
        return any("unadapted" in result for result in self.measured.values())

    def places(self, row: str, figures: Mapping[str, Any]) -> list[tuple[Any, int]]:
        """A row's figures, each with the number of columns that it spans."""
        if row in figures or not any(name.startswith(f"{row}.") for name in figures):
            return [(figures.get(row), max(1, len(self.backends)))]
        return [(figures.get(f"{row}.{backend['name']}"), 1) for backend in self.backends]

    def changes(self, row: Mapping[str, Any], figures: Mapping[str, Any], key: str) -> Iterator[Cell]:
        for backend in self.backends if self._has_changes else ():
            found = figures.get(f"{row['name']}.{backend['name']}") or figures.get(row["name"], {})
            yield Cell([adaptation.change_part(found, key)]) if row["unadapted"] else Cell.of("")


def read_results(trials: Mapping[str, Any]) -> dict[str, Result]:
    return json.loads(Path(trials["metrics"]).read_bytes())


def unlabelled_lists(settings: Mapping[str, Any]) -> list[str]:
    return [trials["label"] for trials in settings["trials"] if trials["scores"] and not read_results(trials)]


def results_table(settings: Mapping[str, Any]) -> Table:
    lists = [_block(trials, settings) for trials in settings["trials"]]
    blocks = [block for block in lists if block.measured or block.published]
    grids = [_grid(run, settings) for run in _runs(blocks)]
    notes = list(_notes(blocks, settings)) if blocks else ["No score file has labelled trials."]
    if unlabelled := unlabelled_lists(settings):
        notes.append(f"Scored, but without labels: {', '.join(unlabelled)}.")
    records = [record for block in blocks for record in _records(block)]
    return Table(settings["caption"], grids, notes, COLUMNS, records)


def _block(trials: Mapping[str, Any], settings: Mapping[str, Any]) -> Block:
    rows = [row["name"] for row in settings["rows"]]
    wanted = {*rows, *(f"{row}.{backend['name']}" for row in rows for backend in settings["backends"])}
    figures = settings["published"]["figures"].get(trials["name"], {}) if settings["published"] else {}
    published = {name: values for name, values in figures.items() if name in wanted}
    measured = adaptation.compared(read_results(trials), settings["rows"])
    used = {name.partition(".")[2] for name in [*measured, *published]}
    backends = [backend for backend in settings["backends"] if backend["name"] in used]
    return Block(trials["name"], trials["label"], backends, measured, published)


def _runs(blocks: Sequence[Block]) -> list[list[Block]]:
    """Runs of lists that are narrow enough to stand side by side."""
    runs: list[list[Block]] = []
    for block in blocks:
        if not runs or sum(other.width for other in runs[-1]) + block.width > MOST_COLUMNS:
            runs.append([])
        runs[-1].append(block)
    return runs


def _grid(blocks: Sequence[Block], settings: Mapping[str, Any]) -> Grid:
    lists = Row([Cell.of(""), *(Cell.of(block.label, span=block.width) for block in blocks)])
    headings = [heading for block in blocks for heading in block.headings]
    metrics, body = settings["metrics"], []
    for row in settings["rows"]:
        ours, theirs = [Cell.of(row["label"])], [Cell.of(f"{row['label']} (published)")]
        for block in blocks:
            best = measures.best(block.measured.values(), metrics)
            for result, span in block.places(row["name"], block.measured):
                ours.append(measures.cell(result, metrics, best, span))
            ours += block.changes(row, block.measured, adaptation.CHANGE)
            for figures, span in block.places(row["name"], block.published):
                texts = [figures.get(metric, DASH) for metric in metrics] if figures else [DASH]
                theirs.append(Cell.of(*texts, span=span))
            theirs += block.changes(row, block.published, "eer_change")
        body.append(Row(ours))
        if any(name.partition(".")[0] == row["name"] for block in blocks for name in block.published):
            body.append(Row(theirs, "published"))
    return Grid([lists, Row.of("System", *headings)], body)


def _notes(blocks: Sequence[Block], settings: Mapping[str, Any]) -> Iterator[str]:
    yield measures.legend(settings["metrics"], settings["p_target"])
    yield "The best measured figure for each trial list is bold."
    results = [result for block in blocks for result in block.measured.values()]
    if any(metric in result.get("resampled", ()) for result in results for metric in settings["metrics"]):
        yield measures.TIED
    yield from uncertainty.notes(results, settings["metrics"])
    if any(row["unadapted"] for row in settings["rows"]):
        yield adaptation.legend(settings["rows"])
    if any(result["cross_validated"] for result in results):
        yield measures.CROSS_VALIDATED
    if any("." not in name for block in blocks for name in [*block.measured, *block.published]):
        yield "A figure that belongs to no single back end stands under all of them."
    if any(block.published for block in blocks):
        published = settings["published"]
        prior = f", at a target prior of {published['p_target']}" if "p_target" in published else ""
        yield (
            f"Published rows were not measured here, and may rest on other data and trials. They are from "
            f"{published['source']}{prior}."
        )


def _records(block: Block) -> Iterator[dict[str, Any]]:
    published = {
        name: {PUBLISHED_COLUMNS[metric]: float(text) for metric, text in figures.items()}
        for name, figures in block.published.items()
    }
    for source, results in (("measured", block.measured), ("published", published)):
        for name, result in results.items():
            system, _, backend = name.partition(".")
            yield {"trials": block.name, "system": system, "backend": backend, "source": source} | result
