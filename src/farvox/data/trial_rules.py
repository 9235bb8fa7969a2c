"""Generates a trial list from two sets by stated rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from farvox import tabular
from farvox.data.recordings import speakers_of
from farvox.data.sets import column, select
from farvox.data.trials import Trials
from farvox.errors import InputError

# Gives up on rules that next to no pair meets, instead of trying every pair of two huge sets.
MOST_DRAWS_PER_TRIAL = 256


@dataclass(frozen=True)
class Rules:
    same: Sequence[str]  # columns in which the two sides of every trial agree
    targets_differ: Sequence[str]  # columns in which the two sides of a target trial differ
    targets: int  # at most
    nontargets: int


def generate_trials(
    enrol: pa.Table, test: pa.Table, rules: Rules, rng: np.random.Generator, place: str
) -> Trials:
    """Pairs of utterances, drawn evenly from all that meet the rules. None is paired with its own copy."""
    recordings = select([enrol, test], {}, place)
    groups, names = tabular.codes(recordings["group"])
    utterances = recordings.take(tabular.first_rows(recordings["group"]))
    enrols, tests = (np.unique(tabular.positions(side["group"], names)) for side in (enrol, test))
    on_both_sides = np.isin(np.arange(len(names)), np.intersect1d(enrols, tests))

    speakers = tabular.codes(speakers_of(recordings, utterances["id"], place))[0]
    origins = tabular.codes(utterances["_origin"])[0]
    same = [tabular.codes(column(utterances, name, place))[0] for name in rules.same]
    differ = [tabular.codes(column(utterances, name, place))[0] for name in rules.targets_differ]

    def is_new(e: np.ndarray, t: np.ndarray) -> np.ndarray:
        is_mirror_image = on_both_sides[e] & on_both_sides[t] & (e > t)
        return ~is_mirror_image

    def is_target(e: np.ndarray, t: np.ndarray) -> np.ndarray:
        return is_new(e, t) & np.all([values[e] != values[t] for values in (origins, *differ)], axis=0)

    def is_nontarget(e: np.ndarray, t: np.ndarray) -> np.ndarray:
        return is_new(e, t) & (speakers[e] != speakers[t])

    targets = _draw(enrols, tests, [speakers, *same], is_target, rules.targets, rng)
    nontargets = _draw(enrols, tests, [np.zeros_like(speakers), *same], is_nontarget, rules.nontargets, rng)
    for kind, drawn in (("target", targets), ("non-target", nontargets)):
        if not len(drawn):
            raise InputError(f"{place}: its rules allow no {kind} trial")

    pairs = np.unique(np.concatenate([targets, nontargets]), axis=0)
    used, sides = np.unique(pairs, return_inverse=True)
    members = recordings.filter(np.isin(groups, used))
    numbers = np.searchsorted(used, groups[np.isin(groups, used)]).astype(np.int32)
    members = members.append_column("_side", [numbers]).append_column("_name", members["group"])
    enrol_sides, test_sides = np.array(sides.reshape(-1, 2).T, np.int32, order="C")
    return Trials(enrol_sides, test_sides, speakers[pairs[:, 0]] == speakers[pairs[:, 1]], members)


def _draw(
    enrols: np.ndarray,
    tests: np.ndarray,
    shared: list[np.ndarray],
    accept: Callable[[np.ndarray, np.ndarray], np.ndarray],
    count: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Up to `count` accepted pairs that agree in the `shared` columns. Pairs are numbered, never listed."""
    strata = np.unique(shared, axis=1, return_inverse=True)[1].ravel()
    tests = tests[np.argsort(strata[tests], kind="stable")]
    first, end = np.searchsorted(strata[tests], [strata[enrols], strata[enrols] + 1])
    bounds = np.concatenate([[0], np.cumsum(end - first)])
    draws = 2 * count
    while True:
        numbers = rng.choice(bounds[-1], min(draws, bounds[-1]), replace=False)
        owners = np.searchsorted(bounds, numbers, "right") - 1
        pairs = np.stack([enrols[owners], tests[first[owners] + numbers - bounds[owners]]], axis=1)
        pairs = pairs[accept(*pairs.T)]
        if len(pairs) >= count or draws >= min(bounds[-1], MOST_DRAWS_PER_TRIAL * count):
            return pairs[:count]
        draws *= 2
