"""What figures of score files share: reading them, a line for each, and a panel for each list."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from farvox.data.score_files import read_scores
from farvox.reporting import measures
from farvox.reporting.figures.canvas import COLOURS, INK, legend_beside, message, panels
from farvox.reporting.table import DAGGER

DASHES = ["-", "--", ":", "-."]
NO_LABELS = "No score file has labelled trials."
CROSS_VALIDATED = f"{DAGGER} Fusion cross-validated"

Curve = TypeVar("Curve")
Settings = Mapping[str, Any]
Style = dict[str, Any]


def labelled_scores(listed: Settings) -> Iterator[tuple[Settings, np.ndarray, np.ndarray]]:
    """Each of a list's score files, with its scores and their labels. Nothing for a list without labels."""
    trials = measures.load_trials(listed)
    if trials.is_target is not None:
        for score in listed["scores"]:
            yield score, read_scores(Path(score["file"]), trials), trials.is_target


def curves_by_list(
    settings: Settings,
    curve_of: Callable[[np.ndarray, np.ndarray], Curve],
    draw: Callable[[Axes, list[tuple[Curve, Style]], float], None],
    key: Mapping[str, Style],
) -> Figure:
    """`draw` gets a list's panel, curves and target prior. `key` explains its marks in the legend."""
    lists = []
    for listed in settings["lists"]:
        if curves := {score["name"]: curve_of(*labelled) for score, *labelled in labelled_scores(listed)}:
            lists.append((listed, curves))
    if not lists:
        return message(NO_LABELS)
    scores = {score["name"]: score for listed, _ in lists for score in listed["scores"]}
    styles = _styles(list(scores.values()))
    figure, axes = panels(len(lists), 3.6)
    marked = False
    for panel, (listed, curves) in zip(axes, lists, strict=True):
        draw(panel, [(curve, styles[name]) for name, curve in curves.items()], listed["p_target"])
        cross_validated = any(map(measures.is_cross_validated, listed["scores"]))
        marked = marked or cross_validated
        panel.set_title(f"{listed['label']} {DAGGER}" if cross_validated else listed["label"])

    entries = [(Line2D([], [], **styles[name]), score["label"]) for name, score in scores.items()]
    entries += [(Line2D([], [], color="grey", **style), label) for label, style in key.items()]
    if marked:
        entries.append((Line2D([], [], ls=""), CROSS_VALIDATED))
    legend_beside(figure, entries)
    return figure


def _styles(scores: Sequence[Settings]) -> dict[str, Style]:
    """A colour for each system and dashes for each back end. Fusions are dark."""
    systems, backends = (
        list(dict.fromkeys(score[key] for score in scores if score["backend"]))
        for key in ("owner", "backend")
    )
    fusions = [score["name"] for score in scores if not score["backend"]]
    styles = {}
    for score in scores:
        if score["backend"]:
            colour = COLOURS[systems.index(score["owner"]) % len(COLOURS)]
            dashes, width = backends.index(score["backend"]), 1.1
        else:
            colour, dashes, width = INK, fusions.index(score["name"]), 1.8
        styles[score["name"]] = {"color": colour, "ls": DASHES[dashes % len(DASHES)], "lw": width}
    return styles
