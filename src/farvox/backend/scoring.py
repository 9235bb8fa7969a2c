"""Scores a trial list. Cosine and PLDA are both a dot product, plus terms that depend on one side only."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from farvox.backend.model import Backend, length_scales
from farvox.backend.plda import Plda
from farvox.backend.products import dot_products
from farvox.backend.sides import Sides
from farvox.data.trials import Trials

BLOCK_VECTORS = 256


def score_trials(backend: Backend, trials: Trials, embeddings: pa.Table) -> np.ndarray:
    """`embeddings` is an index. PLDA gives log-likelihood ratios, and uses the number of enrolment files."""
    sides, plda = Sides(trials, embeddings), backend.plda
    vectors = np.empty((len(trials.names), backend.rank), np.float32)
    for numbers, block in sides.blocks():
        normalised = backend.normalise(block)
        vectors[numbers] = plda.diagonalise(normalised) if plda else normalised
    if not plda:
        return dot_products(vectors, np.full(backend.rank, 1 / backend.rank), trials.enrol, trials.test)

    scores = np.empty(len(trials), np.float32)
    for count, chosen in _by_enrolment_count(sides.counts, trials.enrol):
        scores[chosen] = _likelihood_ratios(plda, vectors, count, trials.enrol[chosen], trials.test[chosen])
    return scores


def _by_enrolment_count(counts: np.ndarray, enrol: np.ndarray) -> Iterator[tuple[int, np.ndarray | slice]]:
    if counts.max() == 1:
        yield 1, slice(None)
        return
    by_trial = counts[enrol]
    for count in np.flatnonzero(np.bincount(by_trial)):
        yield int(count), np.flatnonzero(by_trial == count)


def _likelihood_ratios(
    plda: Plda, vectors: np.ndarray, n: int, enrol: np.ndarray, test: np.ndarray
) -> np.ndarray:
    """log N(t; n psi / (n psi + 1) e, 1 + psi / (n psi + 1)) - log N(t; 0, 1 + psi), as Kaldi's Plda class.

    Kaldi first scales e and t so that the sum of u^2 / (psi + 1 / count) is the dimension.
    """
    psi = plda.psi
    shrinkage, variance = n * psi / (n * psi + 1), 1 + psi / (n * psi + 1)
    enrol_length, enrol_square, test_length, test_square = _weighted_squares(
        vectors,
        1 / (psi + 1 / n),
        -0.5 * shrinkage**2 / variance,
        1 / (psi + 1),
        0.5 * (1 / (1 + psi) - 1 / variance),
    )
    enrol_scale, test_scale = length_scales(enrol_length, len(psi)), length_scales(test_length, len(psi))
    constant = 0.5 * float(np.log((1 + psi) / variance).sum())

    scores = dot_products(vectors, shrinkage / variance, enrol, test)
    scores *= enrol_scale.take(enrol)
    scores *= test_scale.take(test)
    scores += (enrol_scale**2 * enrol_square + constant).take(enrol)
    scores += (test_scale**2 * test_square).take(test)
    return scores


def _weighted_squares(vectors: np.ndarray, *weights: np.ndarray) -> np.ndarray:
    """For each set of weights and each vector, the sum of weights x vector^2."""
    matrix = np.array(weights, np.float32).T
    blocks = np.array_split(vectors, len(vectors) // BLOCK_VECTORS + 1)
    return np.concatenate([np.square(block) @ matrix for block in blocks]).T
