"""Cosine and PLDA are both a weighted dot product, with a factor and a term for each side."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from farvox.backend.model import length_scales
from farvox.backend.plda import Plda

BLOCK_VECTORS = 256


@dataclass(frozen=True)
class Terms:
    """A score is enrol_scale x test_scale x sum(weights x enrol x test) + enrol_offset + test_offset."""

    weights: np.ndarray  # by dimension; the others are by vector
    enrol_scale: np.ndarray
    enrol_offset: np.ndarray
    test_scale: np.ndarray
    test_offset: np.ndarray

    @classmethod
    def of(cls, plda: Plda | None, vectors: np.ndarray, n: int) -> Self:
        """For prepared vectors, and enrolments of `n` utterances.

        PLDA's score is log N(t; n psi / (n psi + 1) e, 1 + psi / (n psi + 1)) - log N(t; 0, 1 + psi), as in
        Kaldi, which first scales e and t so that the sum of u^2 / (psi + 1 / count) is the dimension.
        """
        count, rank = vectors.shape
        if not plda:
            ones, zeros = np.ones(count, np.float32), np.zeros(count, np.float32)
            return cls(np.full(rank, 1 / rank, np.float32), ones, zeros, ones, zeros)
        psi = plda.psi
        trust, variance = n * psi / (n * psi + 1), 1 + psi / (n * psi + 1)
        enrol_length, enrol_square, test_length, test_square = _weighted_squares(
            vectors,
            1 / (psi + 1 / n),
            -0.5 * trust**2 / variance,
            1 / (psi + 1),
            0.5 * (1 / (1 + psi) - 1 / variance),
        )
        enrol_scale, test_scale = length_scales(enrol_length, rank), length_scales(test_length, rank)
        constant = 0.5 * float(np.log((1 + psi) / variance).sum())
        return cls(
            (trust / variance).astype(np.float32),
            enrol_scale,
            enrol_scale**2 * enrol_square + constant,
            test_scale,
            test_scale**2 * test_square,
        )


def _weighted_squares(vectors: np.ndarray, *weights: np.ndarray) -> np.ndarray:
    """For each set of weights and each vector, the sum of weights x vector^2."""
    matrix = np.array(weights, np.float32).T
    blocks = np.array_split(vectors, len(vectors) // BLOCK_VECTORS + 1)
    return np.concatenate([np.square(block) @ matrix for block in blocks]).T
