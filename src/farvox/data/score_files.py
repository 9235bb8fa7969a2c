"""Score files: `enrol test score`, in the trial list's order."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from farvox import tabular
from farvox.data.columns import line_number, read_columns
from farvox.data.trials import Trials
from farvox.errors import InputError


def write_scores(path: Path, trials: Trials, scores: np.ndarray) -> None:
    trials.write_lines(path, pa.array(scores.astype(np.float32, copy=False)))


def read_scores(path: Path, trials: Trials) -> np.ndarray:
    """Each trial's score. The file's lines may be in any order."""
    blocks, done, in_order = [], 0, True
    for block in read_columns(path):
        if block.num_columns != 3:
            raise InputError(f"{path}: expected `enrol test score` lines")
        blocks.append(_numbers(block[2], path, done))
        for names, sides in ((block[0], trials.enrol), (block[1], trials.test)):
            in_order = in_order and names.equals(trials.names.take(sides[done : done + len(block)]))
        done += len(block)
    scores = np.concatenate(blocks)
    return scores if in_order and done == len(trials) else _reorder(scores, path, trials)


def _numbers(texts: pa.Array, path: Path, rows_before: int) -> np.ndarray:
    try:
        scores = pc.cast(texts, pa.float32()).to_numpy()
    except pa.ArrowInvalid as error:
        raise InputError(f"{path}: {error}") from error
    if not np.isfinite(scores).all():
        row = int(np.isfinite(scores).argmin())
        raise InputError(f"{path}, line {line_number(path, rows_before + row)}: the score is {texts[row]}")
    return scores


def _reorder(scores: np.ndarray, path: Path, trials: Trials) -> np.ndarray:
    table = pa.Table.from_batches(read_columns(path))
    enrol, test = (tabular.positions(table[number], trials.names).astype(np.int64) for number in (0, 1))
    pairs = np.where((enrol < 0) | (test < 0), -1, enrol * len(trials.names) + test)
    order = np.argsort(pairs, kind="stable")
    pairs, scores = pairs[order], scores[order]
    clashes = (np.diff(pairs) == 0) & (np.diff(scores) != 0) & (pairs[1:] >= 0)
    if clashes.any():
        line = line_number(path, order[clashes.argmax() + 1])
        raise InputError(f"{path}, line {line}: this trial already has another score")

    wanted = trials.enrol.astype(np.int64) * len(trials.names) + trials.test
    places = np.searchsorted(pairs, wanted).clip(max=len(pairs) - 1)
    missing = np.flatnonzero(pairs[places] != wanted)
    if len(missing):
        example = f"{trials.names[trials.enrol[missing[0]]]} {trials.names[trials.test[missing[0]]]}"
        raise InputError(f"{path}: has no score for {len(missing):,} trials, such as {example}")
    return scores[places]
