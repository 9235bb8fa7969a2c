"""The report: one page that needs no other file, no script and no network."""

import base64
import json
import struct
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from farvox.reporting import adaptation, measures, uncertainty
from farvox.reporting.table import DAGGER, SEPARATOR, WARNING, Cell, Grid, Part, Row
from farvox.reporting.tables.results import read_results, unlabelled_lists

# Image pixels to a CSS pixel: small type in a figure then matches the page's.
DENSITY = 1.5


def page(settings: Mapping[str, Any]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    rows = settings["results"]["rows"]
    lists = [(one, adaptation.compared(read_results(one), rows)) for one in settings["results"]["trials"]]
    labelled = [(trials, results) for trials, results in lists if results]
    headlines = [_headline(trials, results) for trials, results in labelled]
    every_result = [result for _, results in labelled for result in results.values()]
    return environment.get_template("page.html").render(
        study=settings,
        p_target=settings["results"]["p_target"],
        headlines=headlines,
        headline_notes=_notes(headlines),
        unlabelled=unlabelled_lists(settings["results"]),
        tables=[entry | json.loads(Path(entry["file"]).read_bytes()) for entry in settings["tables"]],
        figures=[entry | _image(Path(entry["file"])) for entry in settings["figures"]],
        every_metric=[_every_metric(trials, results) for trials, results in labelled],
        every_metric_notes=[measures.TIED, *_notes(every_result)],
        warning=WARNING,
        dagger=DAGGER,
        separator=SEPARATOR,
    )


def _notes(results: Sequence[measures.Result]) -> list[str]:
    notes = list(uncertainty.notes(results, measures.HEADINGS))
    is_marked = any(result["cross_validated"] for result in results)
    return [*notes, measures.CROSS_VALIDATED] if is_marked else notes


def _headline(trials: Mapping[str, Any], results: Mapping[str, measures.Result]) -> dict[str, Any]:
    """The score file with the lowest EER."""
    score = min(trials["scores"], key=lambda score: results[score["name"]]["eer_percent"])
    result = results[score["name"]]
    eer, min_dcf = measures.cell(result, ["eer", "min_dcf"], {}).parts
    figures = {"shown": {"eer": eer, "min_dcf": min_dcf}}
    names = {"trials": trials["label"], "system": score["label"]}
    return result | figures | names | {"before": _before(result)}


def _before(result: measures.Result) -> dict[str, str | Part] | None:
    if "unadapted" not in result:
        return None
    eer = measures.shown({"eer_percent": result["unadapted_eer_percent"]}, "eer")
    return {"eer": eer, "change": adaptation.change_part(result)}


def _every_metric(trials: Mapping[str, Any], results: Mapping[str, measures.Result]) -> Grid:
    metrics = list(measures.HEADINGS)
    best, body = measures.best(results.values(), metrics), []
    for score in trials["scores"]:
        result = results[score["name"]]
        name = Cell(Cell.of(score["label"]).parts, marked=result["cross_validated"])
        body.append(Row([name, *(Cell([part]) for part in measures.cell(result, metrics, best).parts)]))
    return Grid([Row.of("System", *measures.HEADINGS.values())], body, trials["label"])


def _image(path: Path) -> dict[str, Any]:
    content = path.read_bytes()
    # A PNG file's first chunk opens with its size.
    width, height = (round(pixels / DENSITY) for pixels in struct.unpack(">II", content[16:24]))
    return {"base64": base64.b64encode(content).decode(), "width": width, "height": height}
