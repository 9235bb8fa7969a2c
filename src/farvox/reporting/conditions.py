"""Sorts recordings and trials into the values of a column."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa

from farvox import tabular
from farvox.data.sets import column
from farvox.data.trials import Trials
from farvox.errors import InputError

NONE, MIXED = "(none)", "(mixed)"
SIDES = {"enrol": "Enrolment", "test": "Test", "both": "Shared"}


@dataclass(frozen=True)
class Condition:
    values: list[str]  # in the order to show them in
    codes: np.ndarray  # a place among `values` for each recording or trial

    @classmethod
    def of_recordings(
        cls,
        recordings: pa.Table,
        name: str,
        place: str,
        order: Sequence[Any] = (),
        bins: Sequence[float] = (),
    ) -> Self:
        codes, distinct = tabular.codes(column(recordings, name, place).cast(pa.string()))
        texts = [text or NONE for text in distinct.to_pylist()]
        if bins:
            order = _ranges(bins)
            texts = [_range_of(text, bins, order, f"{place}, column '{name}'") for text in texts]
        first = {_sort_key(str(value)): rank for rank, value in enumerate(order)}
        values = sorted(
            set(texts), key=lambda text: (first.get(_sort_key(text), len(order)), _sort_key(text), text)
        )
        numbers = {value: number for number, value in enumerate(values)}
        return cls(values, np.array([numbers[text] for text in texts], np.int32)[codes])

    @classmethod
    def of_trials(cls, trials: Trials, axis: Mapping[str, Any], place: str) -> Self:
        """Only the values that some trial has."""
        side = side_of(axis)
        # The other side's recordings may lack the column, or hold other things in it.
        wanted = [trials.enrol, trials.test] if side == "both" else [getattr(trials, side)]
        is_wanted = np.zeros(len(trials.names), bool)
        for sides in wanted:
            is_wanted[sides] = True
        members = trials.members.filter(is_wanted[trials.members["_side"].to_numpy()])
        found = cls.of_recordings(members, axis[side], place, axis.get("order", ()), axis.get("bins", ()))

        mixed, sides = len(found.values), members["_side"].to_numpy()
        by_side = np.zeros(len(trials.names), np.int32)
        by_side[sides] = found.codes
        by_side[sides[by_side[sides] != found.codes]] = mixed
        codes = by_side[wanted[0]]
        codes[codes != by_side[wanted[-1]]] = mixed

        used = np.bincount(codes, minlength=mixed + 1) > 0
        values = list(itertools.compress([*found.values, MIXED], used))
        return cls(values, (used.cumsum(dtype=np.int32) - 1)[codes])


def side_of(axis: Mapping[str, Any]) -> str:
    return next(side for side in SIDES if side in axis)


def axis_label(axis: Mapping[str, Any]) -> str:
    side = side_of(axis)
    return axis.get("label", f"{SIDES[side]} {axis[side]}")


def _number(text: str) -> float | None:
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _sort_key(text: str) -> tuple[int, float | str]:
    """Numbers by size, then words, then the empty value."""
    number = _number(text)
    if number is not None:
        return 0, number
    # Padded, so that room2 comes before room10.
    return 2 if text == NONE else 1, re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold())


def _ranges(edges: Sequence[float]) -> list[str]:
    between = [f"{low:g} to {high:g}" for low, high in itertools.pairwise(edges)]
    return [f"< {edges[0]:g}", *between, f"≥ {edges[-1]:g}"]


def _range_of(text: str, edges: Sequence[float], ranges: Sequence[str], place: str) -> str:
    if text == NONE:
        return NONE
    if (number := _number(text)) is None:
        raise InputError(f"{place}: bins need numbers, but a recording has '{text}'")
    return ranges[sum(number >= edge for edge in edges)]
