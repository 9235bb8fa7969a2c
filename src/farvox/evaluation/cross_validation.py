"""Fuses a trial list so that no trial's weights were fitted on either of its speakers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow.compute as pc

from farvox import seeds, tabular
from farvox.data.score_files import read_scores
from farvox.data.trials import Trials
from farvox.errors import InputError
from farvox.evaluation.fusion import Fusion, fit_fusion


@dataclass(frozen=True)
class Scored:
    trials: Trials
    scores: np.ndarray  # streams x trials

    @classmethod
    def read(cls, trial_files: Sequence[str], score_files: Sequence[str]) -> Self:
        trials = Trials.load(*map(Path, trial_files))
        scores = np.empty((len(score_files), len(trials)), np.float32)
        for stream, path in zip(scores, score_files, strict=True):
            stream[:] = read_scores(Path(path), trials)
        return cls(trials, scores)


def fuse(
    applied: Scored, fitted: Scored, fusion: Fusion, p_target: float, folds: int, seed: int
) -> tuple[np.ndarray, bool]:
    """The fused scores of `applied`, and whether they had to be cross-validated.

    `fusion` was fitted on all of `fitted`. The speakers that both lists have are dealt into folds, and a
    trial with such speakers gets weights fitted without their folds.
    """
    people, fitted_people = _people(applied.trials, fitted.trials)
    shared = seeds.generator(seed, "folds").permutation(np.intersect1d(people, fitted_people))
    fused = fusion(applied.scores)
    if not len(shared):
        return fused, False

    fold_of = np.full(max(people.max(), fitted_people.max()) + 1, -1)
    fold_of[shared] = np.arange(len(shared)) % folds
    enrol, test = fold_of[people][applied.trials.enrol], fold_of[people][applied.trials.test]
    low, high = np.minimum(enrol, test), np.maximum(enrol, test)
    low = np.where(low < 0, high, low)
    assert fitted.trials.is_target is not None
    for pair in np.unique((low * folds + high)[high >= 0]):
        held_out = divmod(pair, folds)
        free = ~np.isin(fold_of[fitted_people], held_out)
        kept = free[fitted.trials.enrol] & free[fitted.trials.test]
        try:
            blind = fit_fusion(fitted.scores[:, kept], fitted.trials.is_target[kept], p_target)
        except InputError as error:
            raise InputError(f"too few speakers to cross-validate in {folds} folds: {error}") from error
        trials = (low == held_out[0]) & (high == held_out[1])
        fused[trials] = blind(applied.scores[:, trials])
    return fused, True


def _people(*lists: Trials) -> list[np.ndarray]:
    """A person's number for each side of each list."""
    sides = tabular.concatenate(trials.sides.select(["speaker", "_source", "group"]) for trials in lists)
    people, names = tabular.codes(pc.coalesce(sides["speaker"], sides["_source"], sides["group"]))
    by_list = np.split(people, np.cumsum([len(trials.sides) for trials in lists])[:-1])
    if not sides["speaker"].null_count:
        return by_list

    # Without speaker names, target trials tell which recordings are one person's.
    links = [np.empty((2, 0), int)]
    for trials, numbers in zip(lists, by_list, strict=True):
        if trials.is_target is not None:
            links.append(numbers[[trials.enrol[trials.is_target], trials.test[trials.is_target]]])
    person = _connected(np.hstack(links), len(names))
    return [person[numbers] for numbers in by_list]


def _connected(links: np.ndarray, count: int) -> np.ndarray:
    # Imported here because most lists do without, and it takes longer than fusing them.
    from scipy.sparse import coo_array, csgraph

    graph = coo_array((np.ones(links.shape[1]), tuple(links)), shape=(count, count))
    return csgraph.connected_components(graph, directed=False)[1]
