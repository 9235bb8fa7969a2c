"""Traces the names of a trial list to recordings."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from farvox import tabular
from farvox.errors import InputError, listed
from farvox.sources.folder import AUDIO_SUFFIXES
from farvox.sources.text import words_by_line

# Stands for all of an array's microphones in the HI-MIA and FFSVC lists.
CHANNEL_PLACEHOLDER = re.compile(r"_(recorded)?\{\}")


def read_models(path: Path, tests: pa.Array, recordings: pa.Table) -> dict[str, list[str]]:
    """Each line has a model's name, then its recordings."""
    models: dict[str, list[str]] = defaultdict(list)
    for number, (model, *names) in words_by_line(path):
        if not names:
            raise InputError(f"{path}, line {number}: model '{model}' has no recordings")
        models[model] += [name for word in names for name in word.split(",") if name]
    tested = tests.filter([models.get(name, [name]) != [name] for name in tests.to_pylist()])
    _, sizes = _find(tested, recordings)
    if sizes.any():
        names = tested.filter(sizes > 0)
        raise InputError(f"{path}: rename the models that have a test recording's name: {listed(names)}")
    # A recording listed twice must not count as two enrolments.
    return {model: list(dict.fromkeys(names)) for model, names in models.items()}


def members_of(
    names: pa.Array, recordings: pa.Table, models: Mapping[str, list[str]], path: Path
) -> pa.Table:
    """The recordings that each name stands for, as `Trials.members`."""
    sides, parts = np.arange(len(names)), names
    if models:
        by_side = [models.get(name, [name]) for name in names.to_pylist()]
        sides = sides.repeat([len(side) for side in by_side])
        parts = pa.array([part for side in by_side for part in side])

    first, count = _find(parts, recordings)
    if not count.all():
        unknown = listed(pc.unique(parts.filter(count == 0)))
        raise InputError(f"{path}: names recordings that are not in its sets: {unknown}")
    _refuse_namesakes(parts, first, count, path)
    rows = tabular.runs(first, count)
    sides = sides.repeat(count).astype(np.int32)
    return recordings.take(rows).append_column("_side", [sides]).append_column("_name", names.take(sides))


def _find(names: pa.Array, recordings: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """Each name's first row and number of rows: a group or an id, perhaps with folders and a file suffix."""
    # A group's rows are together.
    groups = recordings["group"].combine_chunks()
    sizes = np.diff(pc.run_end_encode(groups).run_ends.to_numpy(), prepend=0)
    group_sizes = sizes.repeat(sizes)
    first, count = np.zeros(len(names), int), np.zeros(len(names), int)
    open_names, spellings = np.arange(len(names)), names
    while len(open_names):
        rows = tabular.positions(spellings, groups)
        in_group = rows >= 0
        if not in_group.all():
            rows = np.where(in_group, rows, tabular.positions(spellings, recordings["id"]))
        found = rows >= 0
        first[open_names[found]] = rows[found]
        count[open_names[found]] = np.where(in_group, group_sizes[rows], 1)[found]
        shorter = [_shorten(spelling) for spelling in spellings.filter(~found).to_pylist()]
        open_names = open_names[~found][np.array([bool(spelling) for spelling in shorter], bool)]
        spellings = pa.array(filter(None, shorter), pa.string())
    return first, count


def _refuse_namesakes(names: pa.Array, first: np.ndarray, count: np.ndarray, path: Path) -> None:
    """Without their folders, `enrol/1.wav` and `test/1.wav` would be taken for one recording."""
    chosen = np.flatnonzero(pc.match_substring(names, "/"))
    owners: dict[tuple[int, int], str] = {}
    for name, row, size in zip(names.take(chosen).to_pylist(), first[chosen], count[chosen], strict=True):
        if (owner := owners.setdefault((row, size), name)) != name:
            raise InputError(f"{path}: its sets have only one recording for both '{owner}' and '{name}'")


def _shorten(name: str) -> str:
    if name.lower().endswith(AUDIO_SUFFIXES):
        return name.rpartition(".")[0]
    if CHANNEL_PLACEHOLDER.search(name):
        return CHANNEL_PLACEHOLDER.sub("", name)
    return name.partition("/")[2]
