"""Whose voice each side of a trial list is."""

import numpy as np
import pyarrow.compute as pc

from farvox import tabular
from farvox.data.trials import Trials


def speaker_numbers(*lists: Trials) -> list[np.ndarray]:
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
