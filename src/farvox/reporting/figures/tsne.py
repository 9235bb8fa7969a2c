"""Several systems' embeddings of the same utterances, by t-SNE. Van der Maaten and Hinton, JMLR 2008."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from matplotlib.figure import Figure
from sklearn.manifold import TSNE
from sklearn.preprocessing import normalize

from farvox import seeds, tabular
from farvox.archives.index import Entries, usable
from farvox.data.recordings import speaker_column
from farvox.errors import InputError
from farvox.reporting.conditions import Condition
from farvox.reporting.figures.canvas import COLOURS, legend_beside, panels

MARKERS = "os^DvP"
MOST_IN_LEGEND = 20
FEWEST_UTTERANCES = 4


def tsne_figure(settings: Mapping[str, Any], place: str) -> Figure:
    indexes = [_index(system["indexes"]) for system in settings["systems"]]
    rng = seeds.generator(settings["seed"], "tsne", settings["set"])
    recordings = sample(tabular.read(Path(settings["file"])), indexes, settings, rng)
    utterances = recordings.take(tabular.first_rows(recordings["group"]))
    if len(utterances) < FEWEST_UTTERANCES:
        raise InputError(f"{place}: set '{settings['set']}' has only {len(utterances)} usable utterances")
    condition = Condition.of_recordings(utterances, settings["colour"], place)
    perplexity = min(settings["perplexity"], (len(utterances) - 1) / 3)
    tsne = TSNE(perplexity=perplexity, random_state=int(rng.integers(2**32)))

    figure, axes = panels(len(indexes), 3.9)
    for panel, system, index in zip(axes, settings["systems"], indexes, strict=True):
        points, entries = tsne.fit_transform(directions(recordings, index)), []
        for code, value in enumerate(condition.values):
            turn, colour = divmod(code, len(COLOURS))
            style: dict[str, Any] = {"color": COLOURS[colour], "marker": MARKERS[turn % len(MARKERS)]}
            x, y = points[condition.codes == code].T
            dots = panel.scatter(x, y, s=16, alpha=0.85, lw=0, **style)
            entries.append((dots, value))
        panel.set(title=system["label"], xticks=[], yticks=[])
    if len(entries) <= MOST_IN_LEGEND:
        legend_beside(figure, entries, settings["colour"])
    return figure


def _index(shards: Sequence[str]) -> pa.Table:
    return tabular.concatenate(tabular.read(Path(path)) for path in shards)


def sample(
    recordings: pa.Table, indexes: Sequence[pa.Table], limits: Mapping[str, Any], rng: np.random.Generator
) -> pa.Table:
    """Whole utterances that every system has embedded, spread evenly over a few speakers."""
    for index in indexes:
        recordings = recordings.filter(pc.is_in(recordings["id"], value_set=usable(index)["id"]))
    if not len(recordings):
        return recordings
    rows = rng.permutation(tabular.first_rows(recordings["group"]))
    speakers, names = tabular.codes(speaker_column(recordings))
    chosen = rng.permutation(len(names))[: limits["speakers"]]
    by_speaker = [rows[speakers[rows] == speaker] for speaker in chosen]
    turns = np.concatenate([np.arange(len(own)) for own in by_speaker])
    kept = np.concatenate(by_speaker)[np.argsort(turns, kind="stable")[: limits["utterances"]]]
    return recordings.filter(pc.is_in(recordings["group"], value_set=recordings["group"].take(kept)))


def directions(recordings: pa.Table, index: pa.Table) -> np.ndarray:
    """Each utterance's mean over its channels, centred and at unit length."""
    entries = Entries(index)
    vectors = entries.vectors(tabular.positions(recordings["id"], entries.table["id"]))
    groups, names = tabular.codes(recordings["group"])
    means = np.zeros((len(names), entries.dimension))
    np.add.at(means, groups, vectors / np.bincount(groups)[groups, None])
    return normalize(means - means.mean(axis=0))
