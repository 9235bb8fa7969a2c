"""Lists a catalogue corpus as a table of recordings."""

import importlib
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from farvox.data import recordings
from farvox.errors import InputError, listed


def scan(layout: str, namespace: str, roots: Sequence[Path], parts: Sequence[str] | None) -> pa.Table:
    """`roots` are the unpacked parts, or the user's one folder. With no `parts`, all are kept."""
    module = importlib.import_module(f"farvox.data.layouts.{layout}")
    roots = [Path(root) for root in roots]
    for root in roots:
        if not root.is_dir():
            raise InputError(f"{root}: no such folder; set `root` to the folder that holds {layout}")
    place = listed(roots)
    table = recordings.from_rows(module.recordings(roots))
    if not len(table):
        example = f"such as {module.EXAMPLE}; set `root` to the unpacked corpus"
        raise InputError(f"{place}: found no recordings of {layout}, {example}")
    if parts:
        found = sorted(pc.unique(table["part"]).to_pylist())
        wanted = [part for part in parts if part not in getattr(module, "PARTS_WITHOUT_AUDIO", ())]
        if missing := [part for part in wanted if part not in found]:
            hint = f"only of {listed(found)}; correct `parts` or `root`"
            raise InputError(f"{place}: found no recordings of the part {listed(missing)}, {hint}")
        if set(found) - set(wanted):
            table = table.filter(pc.is_in(table["part"], value_set=pa.array(wanted, pa.string())))
    speakers = pc.binary_join_element_wise(namespace, table["speaker"], "/")
    table = table.set_column(table.column_names.index("speaker"), "speaker", speakers)
    return recordings.checked(table, place)
