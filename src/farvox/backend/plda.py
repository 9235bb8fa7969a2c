"""Kaldi's two-covariance PLDA (Ioffe, 2006)."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from farvox.backend.lda import descending_eigen
from farvox.backend.shrinkage import Shrinkage, shrunk
from farvox.backend.statistics import Statistics


@dataclass(frozen=True)
class Plda:
    """After `transform`, the within-speaker covariance is I and the between-speaker covariance diag(psi)."""

    mean: np.ndarray
    transform: np.ndarray
    psi: np.ndarray

    @classmethod
    def from_covariances(cls, mean: np.ndarray, within: np.ndarray, between: np.ndarray) -> Self:
        whitening = np.linalg.inv(np.linalg.cholesky(within))
        psi, rotation = descending_eigen(whitening @ between @ whitening.T)
        return cls(mean, rotation.T @ whitening, np.maximum(psi, 0))

    def covariances(self) -> tuple[np.ndarray, np.ndarray]:
        """Within and between speakers."""
        back = np.linalg.inv(self.transform)
        return back @ back.T, back * self.psi @ back.T

    def diagonalise(self, vectors: np.ndarray) -> np.ndarray:
        mean, transform = self._single_precision
        return (vectors - mean) @ transform

    @cached_property
    def _single_precision(self) -> tuple[np.ndarray, np.ndarray]:
        return self.mean.astype(np.float32), self.transform.T.astype(np.float32)


def fit_plda(statistics: Statistics, iterations: int) -> Plda:
    """Expectation-maximisation. Each step works where the last model is diagonal, whatever the counts."""
    mean = statistics.means.mean(axis=0)
    means, root_counts = statistics.means.astype(np.float32), np.sqrt(statistics.counts, dtype=np.float32)
    sizes, size_of, speakers = np.unique(statistics.counts, return_inverse=True, return_counts=True)
    plda = Plda(mean, np.eye(len(mean)), np.ones(len(mean)))
    for _ in range(iterations):
        # The posterior of each speaker's true position, which depends on their count alone.
        variances = plda.psi / (1 + sizes[:, None] * plda.psi)
        observed = plda.diagonalise(means)
        positions = (sizes[:, None] * variances).astype(np.float32)[size_of] * observed
        residuals = root_counts[:, None] * (observed - positions)

        within = residuals.T @ residuals + np.diag((speakers * sizes) @ variances)
        between = positions.T @ positions + np.diag(speakers @ variances)
        back = np.linalg.inv(plda.transform)
        plda = Plda.from_covariances(
            mean,
            (statistics.within_scatter + back @ within @ back.T) / statistics.total,
            back @ between @ back.T / len(means),
        )
    return plda


def shrink_plda(plda: Plda, statistics: Statistics, strength: Shrinkage) -> Plda:
    """Shrinks the within-speaker covariance, then the between-speaker one towards a multiple of that."""
    within, between = plda.covariances()
    variances, axes = np.linalg.eigh(within)
    within = axes * shrunk(variances, strength, statistics.freedom) @ axes.T
    plda = Plda.from_covariances(plda.mean, within, between)
    return replace(plda, psi=shrunk(plda.psi, strength, len(statistics.counts) - 1))
