"""Fuses a trial list so that no trial's weights were fitted on either of its speakers."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from farvox import seeds, tabular
from farvox.data.score_files import read_scores
from farvox.data.trials import Trials
from farvox.errors import InputError
from farvox.evaluation.fusion import Fusion, fit_fusion
from farvox.evaluation.robust_fusion import fit_robust_fusion, floor_for
from farvox.evaluation.speakers import speaker_numbers


@dataclass(frozen=True)
class Scored:
    trials: Trials
    scores: np.ndarray  # a row for each stream, then for each of `measures`; a column for each trial
    measures: tuple[str, ...] = ()  # of quality

    @property
    def streams(self) -> int:
        return len(self.scores) - len(self.measures)

    @classmethod
    def read(
        cls, trial_files: Sequence[str], score_files: Sequence[str], quality_file: str | None = None
    ) -> Self:
        trials = Trials.load(*map(Path, trial_files))
        measures = _by_trial(tabular.read(Path(quality_file)), trials) if quality_file else {}
        scores = np.empty((len(score_files) + len(measures), len(trials)), np.float32)
        streams = (read_scores(Path(path), trials) for path in score_files)
        for row, values in zip(scores, itertools.chain(streams, measures.values()), strict=True):
            row[:] = values
        return cls(trials, scores, tuple(measures))


def _by_trial(quality: pa.Table, trials: Trials) -> dict[str, np.ndarray]:
    """The lower and the higher of each trial's two sides, so that exchanging them changes nothing."""
    measures: dict[str, np.ndarray] = {}
    for name in quality.column_names:
        enrol, test = (quality[name].to_numpy().take(sides) for sides in (trials.enrol, trials.test))
        measures |= {f"lower {name}": np.minimum(enrol, test), f"higher {name}": np.maximum(enrol, test)}
    return measures


def fit(fitted: Scored, p_target: float, method: str, hard_speakers: float = 1) -> Fusion:
    """On all of a labelled list."""
    trials = fitted.trials
    assert trials.is_target is not None
    if method == "bosaris":
        return fit_fusion(fitted.scores, trials.is_target, p_target)
    speakers = speaker_numbers(trials)[0][trials.enrol]
    floor = floor_for(speakers[trials.is_target], hard_speakers)
    return fit_robust_fusion(fitted.scores, trials.is_target, speakers, p_target, floor, fitted.streams)


def _refit(fusion: Fusion, fitted: Scored, people: np.ndarray, kept: np.ndarray, p_target: float) -> Fusion:
    """By the same method, on some trials. Any floor stays: folds would otherwise be ranked by theirs."""
    assert fitted.trials.is_target is not None
    scores, is_target = fitted.scores[:, kept], fitted.trials.is_target[kept]
    if fusion.floor is None:
        return fit_fusion(scores, is_target, p_target)
    speakers = people[fitted.trials.enrol[kept]]
    return fit_robust_fusion(scores, is_target, speakers, p_target, fusion.floor, fitted.streams)


def fuse(
    applied: Scored, fitted: Scored, fusion: Fusion, p_target: float, folds: int, seed: int
) -> tuple[np.ndarray, bool]:
    """The fused scores of `applied`, and whether they had to be cross-validated.

    `fusion` was fitted on all of `fitted`. The speakers that both lists have are dealt into folds, and a
    trial with such speakers gets weights fitted without their folds.
    """
    people, fitted_people = speaker_numbers(applied.trials, fitted.trials)
    shared = seeds.generator(seed, "folds").permutation(np.intersect1d(people, fitted_people))
    fused = fusion(applied.scores)
    if not len(shared):
        return fused, False

    fold_of = np.full(max(people.max(), fitted_people.max()) + 1, -1)
    fold_of[shared] = np.arange(len(shared)) % folds
    enrol, test = fold_of[people][applied.trials.enrol], fold_of[people][applied.trials.test]
    low, high = np.minimum(enrol, test), np.maximum(enrol, test)
    low = np.where(low < 0, high, low)
    for pair in np.unique((low * folds + high)[high >= 0]):
        held_out = divmod(pair, folds)
        free = ~np.isin(fold_of[fitted_people], held_out)
        kept = free[fitted.trials.enrol] & free[fitted.trials.test]
        try:
            blind = _refit(fusion, fitted, fitted_people, kept, p_target)
        except InputError as error:
            raise InputError(f"too few speakers to cross-validate in {folds} folds: {error}") from error
        trials = (low == held_out[0]) & (high == held_out[1])
        fused[trials] = blind(applied.scores[:, trials])
    return fused, True
