"""Linear discriminant analysis, as Kaldi's ivector-compute-lda."""

import logging

import numpy as np

from farvox.backend.shrinkage import Shrinkage, shrunk
from farvox.backend.statistics import Statistics
from farvox.errors import InputError

log = logging.getLogger(__name__)

EIGENVALUE_FLOOR = 1e-6


def fit_lda(statistics: Statistics, rank: int, shrinkage: Shrinkage = 0) -> np.ndarray:
    """Rank x dimensions. The rank is lowered to what the data supports."""
    variances, axes = _within_axes(statistics)
    freedom = statistics.freedom
    if shrinkage:
        variances = shrunk(variances, shrinkage, freedom)
    elif freedom < len(variances):
        # Too few vectors to have varied in these directions, which would otherwise look perfect.
        variances[freedom:] = variances[:freedom].mean()
    whitening = (axes / np.sqrt(np.maximum(variances, EIGENVALUE_FLOOR * variances[0]))).T
    separations, directions = descending_eigen(whitening @ statistics.between @ whitening.T)

    supported = min(_rank(separations), len(statistics.counts) - 1, freedom)
    if not supported:
        raise InputError("all speakers have the same mean embedding")
    if supported < rank:
        log.info("LDA rank reduced from %d to %d, all that the data supports", rank, supported)
    return directions[:, : min(rank, supported)].T @ whitening


def varying_subspace(statistics: Statistics) -> np.ndarray:
    """Orthonormal rows that span where a speaker's vectors vary: elsewhere PLDA would divide by zero."""
    variances, axes = _within_axes(statistics)
    rank = min(_rank(variances), statistics.freedom)
    if rank < len(axes):
        log.info("Rank reduced from %d to %d, all that the data supports", len(axes), rank)
    return axes[:, :rank].T


def descending_eigen(symmetric: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eigh(symmetric)
    return values[::-1].copy(), vectors[:, ::-1].copy()


def _rank(descending_eigenvalues: np.ndarray) -> int:
    return int((descending_eigenvalues > EIGENVALUE_FLOOR * descending_eigenvalues[0]).sum())


def require_variation(statistics: Statistics) -> None:
    if len(statistics.counts) < 2:
        raise InputError("LDA and PLDA need at least two speakers")
    if not statistics.within_scatter.any():
        raise InputError("LDA and PLDA need a speaker with at least two different recordings")


def _within_axes(statistics: Statistics) -> tuple[np.ndarray, np.ndarray]:
    require_variation(statistics)
    return descending_eigen(statistics.within)
