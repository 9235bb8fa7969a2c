"""Reads a trial list: `enrol test`, with a label first, last or not at all."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from farvox import tabular
from farvox.data.columns import line_number, read_columns
from farvox.data.trial_names import members_of, read_models
from farvox.data.trials import Trials
from farvox.errors import InputError

TARGET_WORDS = ["target", "tgt", "true", "same", "yes", "1", "1.0"]
NONTARGET_WORDS = ["nontarget", "non-target", "imp", "impostor", "false", "different", "no", "0", "0.0"]


def read_trials(path: Path, recordings: pa.Table, models: Path | None = None) -> Trials:
    blocks = [[pc.dictionary_encode(column) for column in block.columns] for block in read_columns(path)]
    columns = [pa.chunked_array(chunks).combine_chunks() for chunks in zip(*blocks, strict=True)]
    if len(columns) not in (2, 3):
        raise InputError(f"{path}: expected two names a line, with or without a label, between blanks")
    is_target = _take_labels(columns, path) if len(columns) == 3 else None

    enrol, test = columns
    numbers, names = tabular.codes(pa.concat_arrays([enrol.dictionary, test.dictionary]))
    enrolled = read_models(models, test.dictionary, recordings) if models else {}
    members = members_of(names, recordings, enrolled, path)
    enrol_sides = numbers.take(enrol.indices.to_numpy())
    test_sides = numbers[len(enrol.dictionary) :].take(test.indices.to_numpy())
    return Trials(enrol_sides, test_sides, is_target, members)


def _take_labels(columns: list[pa.DictionaryArray], path: Path) -> np.ndarray:
    """Remove the label column from `columns`."""
    words = pa.array(TARGET_WORDS + NONTARGET_WORDS)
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
    is_target_word = meanings[ends[0]] < len(TARGET_WORDS)
    return is_target_word.take(columns.pop(ends[0]).indices.to_numpy())
