"""Scores a trial list. A pair's score depends on its two sides and the back end alone."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from farvox.backend.cohort import normalise_scores
from farvox.backend.model import Backend
from farvox.backend.products import dot_products
from farvox.backend.sides import Sides
from farvox.backend.terms import Terms
from farvox.data.trials import Trials


def score_trials(backend: Backend, trials: Trials, embeddings: pa.Table) -> np.ndarray:
    """`embeddings` is an index. PLDA gives log-likelihood ratios, and uses the number of enrolment files."""
    sides = Sides(trials, embeddings)
    vectors = np.empty((len(sides.counts), backend.rank), np.float32)
    for numbers, block in sides.blocks():
        vectors[numbers] = backend.prepare(block)
    return score_pairs(backend, vectors, sides.counts, trials.enrol, trials.test)


def score_pairs(
    backend: Backend, vectors: np.ndarray, counts: np.ndarray, enrol: np.ndarray, test: np.ndarray
) -> np.ndarray:
    """From each side's prepared vector and number of utterances, and each trial's two side numbers."""
    if backend.plda:
        scores = np.empty(len(enrol), np.float32)
        for count, chosen in _by_enrolment_count(counts, enrol):
            terms = Terms.of(backend.plda, vectors, count)
            scores[chosen] = _likelihood_ratios(terms, vectors, enrol[chosen], test[chosen])
    else:
        scores = dot_products(vectors, Terms.of(None, vectors, 1).weights, enrol, test)
    return normalise_scores(scores, backend, vectors, counts, enrol, test) if backend.cohort else scores


def _by_enrolment_count(counts: np.ndarray, enrol: np.ndarray) -> Iterator[tuple[int, np.ndarray | slice]]:
    if counts.max() == 1:
        yield 1, slice(None)
        return
    by_trial = counts[enrol]
    for count in np.flatnonzero(np.bincount(by_trial)):
        yield int(count), np.flatnonzero(by_trial == count)


def _likelihood_ratios(terms: Terms, vectors: np.ndarray, enrol: np.ndarray, test: np.ndarray) -> np.ndarray:
    scores = dot_products(vectors, terms.weights, enrol, test)
    scores *= terms.enrol_scale.take(enrol)
    scores *= terms.test_scale.take(test)
    scores += terms.enrol_offset.take(enrol)
    scores += terms.test_offset.take(test)
    return scores
