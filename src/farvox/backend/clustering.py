"""Groups embeddings into pseudo-speakers, without being told how many there are."""

import logging

import numpy as np
import pyarrow as pa
from scipy import sparse
from scipy.cluster import hierarchy
from sklearn.cluster import MiniBatchKMeans
from sklearn.preprocessing import normalize

from farvox import seeds, tabular
from farvox.archives.index import Entries
from farvox.backend.fitting import EmbeddedSet
from farvox.data.recordings import with_speakers
from farvox.errors import InputError

log = logging.getLogger(__name__)

# Ward's method takes memory for every pair, so a larger set is first reduced to this many by k-means.
MOST_LEAVES = 12_000
MOST_JUDGED = 5_000
CUTS_PER_OCTAVE = 6


def pseudo_labelled(data: EmbeddedSet, name: str, speakers: int | None, smallest: int, seed: int) -> pa.Table:
    """The recordings of clusters with at least `smallest` utterances, with their cluster as the speaker."""
    entries = Entries(data.embeddings)
    recordings = data.recordings.take(tabular.positions(entries.table["id"], data.recordings["id"]))
    # An utterance's channels and copies are one point, and so get one speaker.
    utterances, distinct = tabular.codes(recordings["_origin"])
    if len(distinct) < 2 * smallest:
        raise InputError(
            f"sets.{name}: {len(distinct)} utterances are too few for two clusters of {smallest}"
        )
    points, mean = np.zeros((len(distinct), entries.dimension), np.float32), data.mean()
    for numbers, vectors in entries.vector_blocks():
        np.add.at(points, utterances[numbers], normalize(vectors - mean))

    clusters = cluster(normalize(points, copy=False), speakers, seed)
    is_large = np.bincount(clusters) >= smallest
    if is_large.sum() < 2:
        raise InputError(f"sets.{name}: fewer than two clusters have {smallest} utterances; lower `smallest`")
    left_out = (~is_large[clusters]).sum()
    log.info("Found %d speakers; left out %d utterances in smaller clusters", is_large.sum(), left_out)
    # Named after a member, not numbered: a stored classifier is reused for speakers of the same names.
    members = distinct.take(np.unique(clusters, return_index=True)[1]).to_pylist()
    names = pa.array([f"{name}/{member}" for member in members])
    return with_speakers(recordings, names.take(clusters[utterances])).filter(is_large[clusters[utterances]])


def cluster(points: np.ndarray, count: int | None, seed: int) -> np.ndarray:
    """Each unit-length point's cluster: Ward's tree, cut at `count` or where the silhouette is best."""
    leaves, centres = np.arange(len(points)), points
    if len(points) > MOST_LEAVES:
        state = seeds.number(seed, "k-means") % 2**32
        means = MiniBatchKMeans(MOST_LEAVES, init="random", n_init=1, batch_size=8192, random_state=state)
        used, leaves = np.unique(means.fit_predict(points), return_inverse=True)
        centres = normalize(means.cluster_centers_[used])
    tree = hierarchy.ward(centres)

    def cut(clusters: int) -> np.ndarray:
        return hierarchy.fcluster(tree, clusters, "maxclust")[leaves] - 1

    if count is None:
        most = max(2, min(len(centres), len(points) // 2))
        counts = np.unique(np.geomspace(2, most, round(CUTS_PER_OCTAVE * np.log2(most))).round().astype(int))
        judged = seeds.generator(seed, "silhouette").permutation(len(points))[:MOST_JUDGED]
        count = max(counts, key=lambda clusters: silhouette(points, cut(clusters), judged))
    return cut(count)


def silhouette(points: np.ndarray, clusters: np.ndarray, judged: np.ndarray) -> float:
    """Rousseeuw's, 1987, over the points `judged`. A mean cosine to a cluster is a product with its mean."""
    sizes = np.bincount(clusters)
    if len(sizes) < 2:
        return -1
    shares = sparse.csr_array((1 / sizes[clusters], (clusters, np.arange(len(points)))), dtype=np.float32)
    distances = 1 - points[judged] @ (shares @ points).T
    own, own_size = (np.arange(len(judged)), clusters[judged]), sizes[clusters[judged]]
    # Without the point's distance to itself, which is zero.
    within = distances[own] * own_size / np.maximum(own_size - 1, 1)
    distances[own] = np.inf
    nearest = distances.min(axis=1)
    widths = (nearest - within) / np.maximum(np.maximum(nearest, within), 1e-9)
    return float(np.where(own_size > 1, widths, 0).mean())
