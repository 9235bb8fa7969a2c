"""The faults that any section can have."""

import graphlib
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from farvox.errors import suggestion


def unknown(place: str, names: Iterable[str], known: Collection[str], what: str) -> Iterator[str]:
    return (
        f"{place}: there is no {what} '{name}'. {suggestion(name, known)}"
        for name in names
        if name not in known
    )


def missing(place: str, paths: Iterable[str]) -> Iterator[str]:
    return (f"{place}: {path} does not exist" for path in paths if not Path(path).exists())


def circle(section: str, dependencies: dict[str, list[str]]) -> Iterator[str]:
    try:
        graphlib.TopologicalSorter(dependencies).prepare()
    except graphlib.CycleError as error:
        yield f"{section}: these depend on each other in a circle: {', '.join(error.args[1])}"
