"""Reads a trial list: `enrol test`, with a label first, last or not at all."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from farvox import tabular
from farvox.data.columns import line_number, read_columns
from farvox.data.trials import Trials
from farvox.errors import InputError, listed
from farvox.sources.folder import AUDIO_SUFFIXES
from farvox.sources.text import words_by_line

LABELS = dict.fromkeys(["target", "tgt", "true", "same", "yes", "1"], True) | dict.fromkeys(
    ["nontarget", "non-target", "imp", "impostor", "false", "different", "no", "0"], False
)
# Stands for all of an array's microphones in the HI-MIA and FFSVC lists.
CHANNEL_PLACEHOLDER = re.compile(r"_(recorded)?\{\}")


def read_trials(path: Path, recordings: pa.Table, models: Path | None = None) -> Trials:
    """`models` has a line for each enrolment model: its name, then its recordings."""
    blocks = [[pc.dictionary_encode(column) for column in block.columns] for block in read_columns(path)]
    columns = [pa.chunked_array(chunks).combine_chunks() for chunks in zip(*blocks, strict=True)]
    if len(columns) not in (2, 3):
        raise InputError(f"{path}: expected two names a line, with or without a label, between blanks")
    is_target = _take_labels(columns, path) if len(columns) == 3 else None

    enrol, test = columns
    numbers, names = tabular.codes(pa.concat_arrays([enrol.dictionary, test.dictionary]))
    members = _members(names, recordings, _read_models(models) if models else {}, path)
    enrol_sides = numbers.take(enrol.indices.to_numpy())
    test_sides = numbers[len(enrol.dictionary) :].take(test.indices.to_numpy())
    return Trials(enrol_sides, test_sides, is_target, members)


def _take_labels(columns: list[pa.DictionaryArray], path: Path) -> np.ndarray:
    """Remove the label column from `columns`."""
    words = pa.array(list(LABELS))
    meanings = {end: tabular.positions(pc.utf8_lower(columns[end].dictionary), words) for end in (2, 0)}
    ends = [end for end, known in meanings.items() if (known >= 0).all()]
    if len(ends) == 2:
        raise InputError(f"{path}: both the first and the last column could be the label")
    if not ends:
        unknown = {end: known[columns[end].indices.to_numpy()] < 0 for end, known in meanings.items()}
        end = min(unknown, key=lambda end: unknown[end].sum())
        row = int(unknown[end].argmax())
        cause = f"'{columns[end][row].as_py()}' is not a label such as target, nontarget, 1 or 0"
        raise InputError(f"{path}, line {line_number(path, row)}: {cause}")
    is_target_word = np.array(list(LABELS.values()))[meanings[ends[0]]]
    return is_target_word.take(columns.pop(ends[0]).indices.to_numpy())


def _read_models(path: Path) -> dict[str, list[str]]:
    models: dict[str, list[str]] = defaultdict(list)
    for number, (model, *names) in words_by_line(path):
        if not names:
            raise InputError(f"{path}, line {number}: model '{model}' has no recordings")
        models[model] += [name for word in names for name in word.split(",") if name]
    # A recording listed twice must not count as two enrolments.
    return {model: list(dict.fromkeys(names)) for model, names in models.items()}


def _members(names: pa.Array, recordings: pa.Table, models: Mapping[str, list[str]], path: Path) -> pa.Table:
    sides, parts = np.arange(len(names)), names
    if models:
        by_side = [models.get(name, [name]) for name in names.to_pylist()]
        sides = sides.repeat([len(side) for side in by_side])
        parts = pa.array([part for side in by_side for part in side])

    first, count = _find(parts, recordings)
    if not count.all():
        unknown = listed(pc.unique(parts.filter(count == 0)))
        raise InputError(f"{path}: names recordings that are not in its sets: {unknown}")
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


def _shorten(name: str) -> str:
    if name.lower().endswith(AUDIO_SUFFIXES):
        return name.rpartition(".")[0]
    if CHANNEL_PLACEHOLDER.search(name):
        return CHANNEL_PLACEHOLDER.sub("", name)
    return name.partition("/")[2]
