"""Networks, layer by layer."""

from collections.abc import Mapping, Sequence
from typing import Any

from farvox.reporting.table import Grid, Row, Table

LAYERS = {
    "input": "Features",
    "frame": "Frame layer",
    "block": "{count} \N{MULTIPLICATION SIGN} residual block",
    "gated": "Res2 block of {groups} groups, gated by the whole recording",
    "statistics": "Mean and standard deviation",
    "attentive": "Attentive mean and standard deviation",
    "ghostvlad": "GhostVLAD, {clusters} clusters and {ghosts} ghosts",
    "embedding": "Embedding",
    "segment": "Segment layer",
}
LOSSES = {"softmax": "softmax", "am_softmax": "AM-softmax", "aam_softmax": "AAM-softmax", "ge2e": "GE2E"}
SHAPES = ["kernels", "dilations", "channels"]
COLUMNS = ["system", "layer", *SHAPES, "context", "weights"]
NOTES = [
    "Read from the built networks.",
    "Context is the number of input frames that one output frame depends on.",
    "Weights leave out the classifier, biases and batch norm.",
]

Layers = Sequence[Mapping[str, Any]]


def architecture_table(settings: Mapping[str, Any], networks: Sequence[Layers]) -> Table:
    """`networks` has what `farvox.nets.description.describe` says of each system."""
    grids, records = [], []
    for system, layers in zip(settings["systems"], networks, strict=True):
        rows = [_record(layer) for layer in layers]
        context = max(layer.get("context", 0) for layer in layers)
        weights = sum(layer.get("weights", 0) for layer in layers)
        total = {"layer": "Total", "context": context, "weights": weights}
        header = Row.of("Layer", "Kernel", "Dilation", "Channels", "Context", "Weights")
        grids.append(Grid([header], [*map(_row, rows), _row(total, "total")], _title(system)))
        records += [{"system": system["name"]} | row for row in [*rows, total]]
    return Table(settings["caption"], grids, NOTES, COLUMNS, records)


def _title(system: Mapping[str, Any]) -> str:
    losses = " and ".join(dict.fromkeys(LOSSES.get(loss, loss) for loss in system["losses"]))
    return f"{system['label']}, trained with {losses}" if losses else system["label"]


def _record(layer: Mapping[str, Any]) -> dict[str, Any]:
    shapes = {name: ", ".join(map(str, layer[name])) for name in SHAPES if name in layer}
    counts = {name: layer[name] for name in ("context", "weights") if name in layer}
    stride = f", opening with stride {layer['stride']}" if layer.get("stride", 1) > 1 else ""
    return {"layer": LAYERS[layer["part"]].format_map(layer) + stride} | shapes | counts


def _row(record: Mapping[str, Any], style: str = "plain") -> Row:
    values = [record.get(column, "") for column in COLUMNS[1:]]
    return Row.of(*(value if isinstance(value, str) else f"{value:,}" for value in values), style=style)
