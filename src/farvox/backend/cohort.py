"""Adaptive symmetric score normalisation (AS-norm): each side is judged against its closest impostors."""

from collections.abc import Iterator

import numpy as np

from farvox.backend.model import Backend
from farvox.backend.terms import Terms

BLOCK_SIDES = 256
# A side that scores the same against every member, as the mean itself does by cosine, has no spread.
SMALLEST_SPREAD = 1e-6


def normalise_scores(
    scores: np.ndarray,
    backend: Backend,
    vectors: np.ndarray,
    counts: np.ndarray,
    enrol: np.ndarray,
    test: np.ndarray,
) -> np.ndarray:
    """The mean of each score's two standardised forms. `vectors` and `counts` of utterances are by side."""
    is_enrol, is_test = np.zeros((2, len(vectors)), bool)
    is_enrol[enrol], is_test[test] = True, True
    counts = counts if backend.plda else np.ones_like(counts)

    # With one utterance a score is symmetric, so the same figures serve a side in both roles.
    as_test = np.ones((2, len(vectors)), np.float32)
    single = np.flatnonzero(is_test | (is_enrol & (counts == 1)))
    as_test[:, single] = impostor_statistics(backend, vectors, single)
    as_enrol = as_test.copy()
    for count in np.unique(counts[is_enrol & (counts > 1)]):
        sides = np.flatnonzero(is_enrol & (counts == count))
        as_enrol[:, sides] = impostor_statistics(backend, vectors, sides, int(count))

    normalised = np.zeros_like(scores)
    for (means, spreads), sides in ((as_enrol, enrol), (as_test, test)):
        normalised += (scores - means.take(sides)) / (2 * spreads).take(sides)
    return normalised


def impostor_statistics(backend: Backend, vectors: np.ndarray, sides: np.ndarray, n: int = 1) -> np.ndarray:
    """Two rows: the mean and deviation of these sides' highest cohort scores, as enrolments of `n`."""
    blocks = [(top.mean(axis=1), top.std(axis=1)) for top in _highest_scores(backend, vectors, sides, n)]
    means, spreads = np.hstack(blocks)
    return np.array([means, np.maximum(spreads, SMALLEST_SPREAD)])


def _highest_scores(backend: Backend, vectors: np.ndarray, sides: np.ndarray, n: int) -> Iterator[np.ndarray]:
    assert backend.cohort
    members, top = backend.prepare(backend.cohort.members), backend.cohort.top
    theirs = Terms.of(backend.plda, members, n)
    members *= theirs.test_scale[:, None] * theirs.weights
    for first in range(0, len(sides), BLOCK_SIDES):
        block = vectors[sides[first : first + BLOCK_SIDES]]
        own = Terms.of(backend.plda, block, n)
        scores = (block * own.enrol_scale[:, None]) @ members.T
        scores += theirs.test_offset
        scores.partition(-top, axis=1)
        yield scores[:, -top:] + own.enrol_offset[:, None]
