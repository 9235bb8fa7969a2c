"""Enrolment augmentation: reverberated and noisy copies join an enrolment, as further channels would."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from farvox import tabular
from farvox.archives.index import usable
from farvox.backend.fitting import EmbeddedSet
from farvox.data.recordings import SOURCE_SEPARATOR
from farvox.data.trials import Trials
from farvox.errors import InputError, listed

log = logging.getLogger(__name__)


def with_copies(
    trials: Trials, embeddings: pa.Table, copies: Sequence[EmbeddedSet]
) -> tuple[Trials, pa.Table]:
    """The same trials, whose enrolments are new sides that hold their copies; and the index of it all.

    A recording that is both an enrolment and a test has its copies only as the enrolment.
    """
    if not copies:
        return trials, embeddings
    enrolments, enrol = np.unique(trials.enrol, return_inverse=True)
    tests, test = np.unique(trials.test, return_inverse=True)
    originals = _members(trials, enrolments, first_side=0)
    # A copy of silence holds only noise, and must not pass for the speaker.
    heard = originals.filter(pc.is_in(originals["id"], value_set=usable(embeddings)["id"]))
    added = tabular.concatenate(_copies_of(heard, copied) for copied in copies)
    index = tabular.concatenate([embeddings, *(copied.embeddings for copied in copies)])
    _require_copies(heard, added, index, listed(copied.name for copied in copies))

    members = tabular.concatenate([originals, added, _members(trials, tests, first_side=len(enrolments))])
    return replace(trials, enrol=enrol, test=test + len(enrolments), members=members.sort_by("_side")), index


def _members(trials: Trials, sides: np.ndarray, first_side: int) -> pa.Table:
    """The recordings of some sides, which are numbered anew. Their conditions are left behind."""
    numbers = tabular.positions(trials.members["_side"], pa.array(sides))
    members = trials.members.select(["id", "group", "_source", "_name"])
    return members.append_column("_side", [numbers + first_side]).filter(numbers >= 0)


def _copies_of(originals: pa.Table, copies: EmbeddedSet) -> pa.Table:
    """A row for each copy of each original: the original's, with the copy's id in its place.

    `_origin` would not do to match them: a simulated phone and the arrays that it is tested on share one.
    """
    ids = copies.recordings["id"]
    copied = pc.replace_substring_regex(ids, rf"-{copies.name}(-\d+)?$", "")
    wanted, known = _keys(originals["id"], originals["_source"]), _keys(copied, copies.recordings["_source"])
    rows, copy_rows = _matches(wanted, known)
    return originals.rename_columns({"id": "original"}).take(rows).append_column("id", ids.take(copy_rows))


def _keys(ids: pa.ChunkedArray, sources: pa.ChunkedArray) -> pa.ChunkedArray:
    """Another corpus may use the same ids."""
    return pc.binary_join_element_wise(ids, sources.fill_null(""), SOURCE_SEPARATOR)


def _matches(left: pa.ChunkedArray, right: pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    """The row numbers of every pair of equal values."""
    left_first, right_first = tabular.positions(left, right), tabular.positions(right, right)
    order = np.argsort(right_first, kind="stable")
    starts, ends = np.searchsorted(right_first[order], [left_first, left_first + 1])
    return np.arange(len(left)).repeat(ends - starts), order[tabular.runs(starts, ends - starts)]


def _require_copies(originals: pa.Table, added: pa.Table, index: pa.Table, sets: str) -> None:
    uncopied = originals["id"].filter(tabular.positions(originals["id"], added["original"]) < 0)
    if len(uncopied):
        raise InputError(f"enrol_copies: {sets} has no copy of the enrolments {listed(pc.unique(uncopied))}")
    lost = added["id"].filter(tabular.positions(added["id"], usable(index)["id"]) < 0)
    if len(lost) == len(added) > 0:
        raise InputError(f"enrol_copies: no copy in {sets} has an embedding: {listed(pc.unique(lost))}")
    if len(lost):
        log.warning("Left out the copies that have no embedding: %s", listed(pc.unique(lost)))
