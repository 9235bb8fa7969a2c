"""Keeps the speakers of trials out of everything that is trained or fitted."""

from collections.abc import Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from farvox import tabular
from farvox.errors import InputError, listed


def revealed(recordings: pa.Table, corpora: Sequence[pa.Table]) -> pa.Table:
    """The corpora's rows that a set was made from: hiding a trial speaker's name does not hide the leak."""
    originals = tabular.concatenate(corpora)
    known, wanted = (pc.coalesce(rows["_source"], rows["_origin"]) for rows in (originals, recordings))
    return originals.filter(pc.is_in(known, value_set=wanted))


def refuse_leaks(training: Mapping[str, pa.Table], evaluation: Mapping[str, pa.Table]) -> None:
    """Both map names to recordings: those of training sets, and those of trial lists."""
    faults = []
    for set_name, trained in training.items():
        for list_name, tested in evaluation.items():
            for column, shown, what in (("speaker", "speaker", "speakers"), ("_source", "id", "recordings")):
                shared = pc.is_in(trained[column], value_set=tested[column], skip_nulls=True)
                if pc.any(shared).as_py():
                    names = listed(pc.unique(trained[shown].filter(shared)))
                    faults.append(f"set '{set_name}' and trials '{list_name}' share {what}: {names}")
                    break
    if faults:
        raise InputError("\n  ".join(["Training data must not overlap with trials, but", *faults]))
