"""Loss and accuracy during training."""

import csv
import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from farvox.reporting.figures.canvas import COLOURS, legend_beside, message

# By the prefix of the history's columns.
SPLITS = {"": ("-", "Training"), "validation_": ("--", "Held-out utterances")}


def training_figure(settings: Mapping[str, Any]) -> Figure:
    if not settings["systems"]:
        return message("No system is trained in this study.")
    figure = Figure((7.2, 3.2), layout="constrained")
    loss, accuracy = figure.subplots(1, 2)
    entries, drawn = [], {}
    for system, colour in zip(settings["systems"], itertools.cycle(COLOURS)):
        with Path(system["file"]).open(newline="") as file:
            history = list(csv.DictReader(file))
        for prefix, (dashes, label) in SPLITS.items():
            if rows := [row for row in history if row[f"{prefix}loss"]]:
                epochs = [float(row["epoch"]) for row in rows]
                style = {"color": colour, "ls": dashes, "marker": "." if len(rows) == 1 else ""}
                loss.plot(epochs, [float(row[f"{prefix}loss"]) for row in rows], **style)
                accuracy.plot(epochs, [100 * float(row[f"{prefix}accuracy"]) for row in rows], **style)
                drawn[label] = dashes
        entries.append((Line2D([], [], color=colour), system["label"]))

    for panel, title in ((loss, "Loss"), (accuracy, "Speaker accuracy (%)")):
        panel.set(title=title, xlabel="Epoch", xlim=(0, None), ylim=(0, None))
        panel.grid()
    entries += [(Line2D([], [], color="grey", ls=dashes), label) for label, dashes in drawn.items()]
    legend_beside(figure, entries)
    return figure
