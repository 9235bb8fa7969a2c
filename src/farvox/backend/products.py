"""The dot product of each trial's two vectors, in memory that grows only with the list."""

import numpy as np

# A matrix product does about this many dot products in the time that gathering does one.
DENSE_SPEED_UP = 24
DENSE_BLOCK_SCORES = 1 << 22
SPARSE_BLOCK_TRIALS = 128


def dot_products(vectors: np.ndarray, weights: np.ndarray, enrol: np.ndarray, test: np.ndarray) -> np.ndarray:
    """The sum of weights x vectors[enrol] x vectors[test], for each trial."""
    weights = weights.astype(np.float32)
    (enrols, rows), (tests, columns) = _distinct(enrol, len(vectors)), _distinct(test, len(vectors))
    if len(enrols) * len(tests) > DENSE_SPEED_UP * len(enrol):
        return _pair_by_pair(vectors, weights, enrol, test)
    return _from_matrix(vectors[enrols] * weights, vectors[tests], rows, columns)


def _pair_by_pair(
    vectors: np.ndarray, weights: np.ndarray, enrol: np.ndarray, test: np.ndarray
) -> np.ndarray:
    products = np.empty(len(enrol), np.float32)
    for first in range(0, len(enrol), SPARSE_BLOCK_TRIALS):
        block = slice(first, first + SPARSE_BLOCK_TRIALS)
        pairs = vectors.take(enrol[block], axis=0)
        pairs *= vectors.take(test[block], axis=0)
        np.matmul(pairs, weights, out=products[block])
    return products


def _from_matrix(enrols: np.ndarray, tests: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Picks from every enrolment against every test, a band of rows at a time."""
    # Thinner bands would spend their time reading the tests from memory.
    height = max(64, DENSE_BLOCK_SCORES // len(tests))
    if len(enrols) <= height:
        return (enrols @ tests.T).ravel().take(rows * len(tests) + columns)
    products = np.empty(len(rows), np.float32)
    bands = (rows // height).astype(np.uint16)
    by_band = np.split(np.argsort(bands, kind="stable"), np.bincount(bands).cumsum()[:-1])
    for first, chosen in zip(range(0, len(enrols), height), by_band, strict=True):
        matrix = enrols[first : first + height] @ tests.T
        products[chosen] = matrix[rows[chosen] - first, columns[chosen]]
    return products


def _distinct(sides: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """As np.unique with its inverse, but without sorting millions of trials."""
    used = np.zeros(count, bool)
    used[sides] = True
    return np.flatnonzero(used), (used.cumsum(dtype=np.int32) - 1).take(sides)
