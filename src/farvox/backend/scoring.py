"""Scores a trial list. Cosine and PLDA are both a dot product, plus terms that depend on one side only."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from farvox.backend.model import Backend, rescale
from farvox.backend.plda import Plda
from farvox.backend.sides import Sides
from farvox.data.trials import Trials

# A matrix product does about this many dot products in the time that gathering does one.
DENSE_SPEED_UP = 24
DENSE_BLOCK_SCORES = 1 << 24
SPARSE_BLOCK_TRIALS = 256


def score_trials(backend: Backend, trials: Trials, embeddings: pa.Table) -> np.ndarray:
    """`embeddings` is an index. PLDA gives log-likelihood ratios, and uses the number of enrolment files."""
    sides = Sides(trials, embeddings)
    vectors = np.empty((len(trials.names), backend.rank), np.float32)
    if not backend.plda:
        for numbers, block in sides.blocks():
            vectors[numbers] = backend.normalise(block)
        return _dot_products(
            vectors, np.ones(backend.rank, np.float32) / backend.rank, trials.enrol, trials.test
        )

    mean, transform = backend.plda.mean.astype(np.float32), backend.plda.transform.T.astype(np.float32)
    for numbers, block in sides.blocks():
        vectors[numbers] = (backend.normalise(block) - mean) @ transform
    scores = np.empty(len(trials), np.float32)
    for count, chosen in _by_enrolment_count(sides.counts, trials.enrol):
        scores[chosen] = _likelihood_ratios(
            backend.plda, vectors, count, trials.enrol[chosen], trials.test[chosen]
        )
    return scores


def _by_enrolment_count(counts: np.ndarray, enrol: np.ndarray) -> Iterator[tuple[int, np.ndarray | slice]]:
    if counts.max() == 1:
        yield 1, slice(None)
    else:
        by_trial = counts[enrol]
        yield from (
            (count, np.flatnonzero(by_trial == count)) for count in np.flatnonzero(np.bincount(by_trial))
        )


def _likelihood_ratios(
    plda: Plda, vectors: np.ndarray, n: int, enrol: np.ndarray, test: np.ndarray
) -> np.ndarray:
    """log N(t; n psi / (n psi + 1) e, 1 + psi / (n psi + 1)) - log N(t; 0, 1 + psi), as Kaldi's Plda class.

    Kaldi first scales e and t so that the sum of u^2 / (psi + 1 / count) is the dimension.
    """
    psi = plda.psi
    shrinkage, variance = n * psi / (n * psi + 1), 1 + psi / (n * psi + 1)
    forms = [
        1 / (psi + 1 / n),
        -0.5 * shrinkage**2 / variance,
        1 / (psi + 1),
        0.5 * (1 / (1 + psi) - 1 / variance),
    ]
    weights = np.array(forms, np.float32).T
    squares = np.concatenate(
        [block**2 @ weights for block in np.array_split(vectors, len(vectors) // 1024 + 1)]
    )
    enrol_scale, test_scale = (
        rescale(np.ones((len(vectors), 1)), squares[:, k] / len(psi))[:, 0] for k in (0, 2)
    )
    enrol_term = enrol_scale**2 * squares[:, 1] + 0.5 * np.log((1 + psi) / variance).sum()
    test_term = test_scale**2 * squares[:, 3]

    scores = _dot_products(vectors, (shrinkage / variance).astype(np.float32), enrol, test)
    scores *= enrol_scale.astype(np.float32)[enrol]
    scores *= test_scale.astype(np.float32)[test]
    scores += enrol_term.astype(np.float32)[enrol]
    scores += test_term.astype(np.float32)[test]
    return scores


def _dot_products(
    vectors: np.ndarray, weights: np.ndarray, enrol: np.ndarray, test: np.ndarray
) -> np.ndarray:
    """The sum of weights x vectors[enrol] x vectors[test], for each trial."""
    products = np.empty(len(enrol), np.float32)
    (enrols, rows), (tests, columns) = _distinct(enrol, len(vectors)), _distinct(test, len(vectors))
    if len(enrols) * len(tests) > DENSE_SPEED_UP * len(enrol):
        for first in range(0, len(enrol), SPARSE_BLOCK_TRIALS):
            block = slice(first, first + SPARSE_BLOCK_TRIALS)
            pairs = vectors.take(enrol[block], axis=0)
            pairs *= vectors.take(test[block], axis=0)
            np.matmul(pairs, weights, out=products[block])
        return products

    test_vectors, height = vectors[tests].T, max(1, DENSE_BLOCK_SCORES // len(tests))
    if len(enrols) <= height:
        return ((vectors[enrols] * weights) @ test_vectors).ravel().take(rows * len(tests) + columns)
    bands = (rows // height).astype(np.uint16)
    order = np.argsort(bands, kind="stable")
    for band, chosen in enumerate(np.split(order, np.bincount(bands).cumsum()[:-1])):
        matrix = (vectors[enrols[band * height : (band + 1) * height]] * weights) @ test_vectors
        products[chosen] = matrix[rows[chosen] - band * height, columns[chosen]]
    return products


def _distinct(sides: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """As np.unique with its inverse, but without sorting millions of trials."""
    used = np.zeros(count, bool)
    used[sides] = True
    return np.flatnonzero(used), (used.cumsum(dtype=np.int32) - 1)[sides]
