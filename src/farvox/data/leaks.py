"""Keeps the speakers of trials out of everything that is trained or fitted."""

from collections.abc import Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from farvox import tabular
from farvox.data.recordings import SOURCE_SEPARATOR, speaker_column
from farvox.data.rendered import SPEED_MARKS
from farvox.errors import InputError, listed


def revealed(recordings: pa.Table, corpora: Sequence[pa.Table]) -> pa.Table:
    """The corpora's rows that a set was made from: hiding a trial speaker's name does not hide the leak."""
    originals = tabular.concatenate(corpora)
    known, wanted = (pc.coalesce(rows["_source"], rows["_origin"]) for rows in (originals, recordings))
    return originals.filter(pc.is_in(known, value_set=pc.list_flatten(_clips(wanted))))


def refuse_leaks(training: Mapping[str, pa.Table], evaluation: Mapping[str, pa.Table]) -> None:
    """Both map names to recordings: those of training sets, and those of trial lists."""
    faults = []
    for set_name, trained in training.items():
        for list_name, tested in evaluation.items():
            if shared := _shared(trained, tested):
                faults.append(f"set '{set_name}' and trials '{list_name}' share {shared}")
    if faults:
        raise InputError("\n  ".join(["Training data must not overlap with trials, but", *faults]))


def _shared(trained: pa.Table, tested: pa.Table) -> str | None:
    speakers = _people(trained)
    is_tested = pc.is_in(speakers, value_set=_people(tested), skip_nulls=True)
    if pc.any(is_tested).as_py():
        return f"speakers: {listed(pc.unique(speakers.filter(is_tested)))}"
    clips = _clips(trained["_source"])
    is_tested = pc.is_in(pc.list_flatten(clips), value_set=pc.list_flatten(_clips(tested["_source"])))
    rows = pc.list_parent_indices(clips).filter(is_tested)
    return f"recordings: {listed(pc.unique(trained['id'].take(rows)))}" if len(rows) else None


def _people(recordings: pa.Table) -> pa.ChunkedArray:
    """A change of speed makes a new speaker to learn from, but not a new person."""
    return pc.replace_substring_regex(speaker_column(recordings), SPEED_MARKS, "")


def _clips(sources: pa.ChunkedArray) -> pa.ChunkedArray:
    """A list for each row, since a joined recording has several sources."""
    return pc.split_pattern(sources, SOURCE_SEPARATOR)
