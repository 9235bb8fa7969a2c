"""Picks a set's rows by their column values."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from farvox import tabular
from farvox.data.recordings import LOCATION, checked, speaker_column
from farvox.errors import InputError, suggestion


def select(sources: Sequence[pa.Table], where: Mapping[str, Any], place: str) -> pa.Table:
    """The rows that meet every condition. A recording that is in several sources counts once."""
    recordings = tabular.concatenate(sources)
    if len(sources) > 1:
        recordings = checked(_without_repeats(recordings), place)
    selected = recordings.filter(matches(recordings, where, place))
    if not len(selected):
        raise InputError(f"{place}: no recording meets all of its conditions")
    return selected


def matches(recordings: pa.Table, where: Mapping[str, Any], place: str) -> np.ndarray:
    """A condition is a value, a list of values, `{not: ...}`, or `{min: ..., max: ...}`."""
    wanted = np.ones(len(recordings), bool)
    for name, condition in where.items():
        numbers, values = tabular.codes(column(recordings, name, place).cast(pa.string()))
        wanted &= _accepts(condition, values.fill_null("").to_pylist(), f"{place}, column '{name}'")[numbers]
    return wanted


def column(recordings: pa.Table, name: str, place: str) -> pa.ChunkedArray:
    if name.lower() not in recordings.column_names:
        known = [known for known in recordings.column_names if not known.startswith("_")]
        raise InputError(f"{place}: there is no column '{name}'. {suggestion(name, known)}")
    return recordings[name.lower()]


def _accepts(condition: Any, values: list[str], place: str) -> np.ndarray:
    if isinstance(condition, Mapping):
        accepted = ~_accepts(condition.get("not", []), values, place)
        if "min" in condition or "max" in condition:
            try:
                numbers = np.array([float(value.replace(",", ".") or "nan") for value in values])
            except ValueError as error:
                raise InputError(f"{place}: min and max need numbers ({error})") from error
            accepted &= (numbers >= condition.get("min", -np.inf)) & (numbers <= condition.get("max", np.inf))
        return accepted
    texts = {str(item) for item in (condition if isinstance(condition, list) else [condition])}
    if unknown := texts - set(values):
        text = min(unknown)
        hint = suggestion(text, values)
        raise InputError(f"{place}: no recording has the value '{text}'. {hint} Quote values such as '007'.")
    return np.array([value in texts for value in values], bool)


def _without_repeats(recordings: pa.Table) -> pa.Table:
    first = tabular.first_rows(recordings["id"])[tabular.codes(recordings["id"])[0]]
    repeat = first != np.arange(len(recordings))
    for cells in [*recordings.select(LOCATION).columns, speaker_column(recordings)] if repeat.any() else ():
        values = tabular.codes(cells)[0]
        repeat &= values == values[first]
    return recordings.filter(~repeat)
