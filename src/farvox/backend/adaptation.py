"""Moves a PLDA model to another domain: without labels, as Kaldi or CORAL+ does, or with them."""

import numpy as np

from farvox.backend.plda import Plda
from farvox.backend.statistics import Statistics

NEGLIGIBLE_VARIANCE = 1e-10  # as a share of the largest


def kaldi(plda: Plda, in_domain: Statistics, within_scale: float, between_scale: float) -> Plda:
    """Kaldi's ivector-adapt-plda: shares out the variance that the domain has beyond the model's."""
    shift = in_domain.mean - plda.mean
    covariance = in_domain.within + in_domain.between + np.outer(shift, shift)
    # Where the model's total covariance is I.
    transform = plda.transform / np.sqrt(1 + plda.psi)[:, None]
    variances, directions = np.linalg.eigh(transform @ covariance @ transform.T)
    excess = directions * np.maximum(variances - 1, 0) @ directions.T
    within = np.diag(1 / (1 + plda.psi)) + within_scale * excess
    between = np.diag(plda.psi / (1 + plda.psi)) + between_scale * excess
    adapted = Plda.from_covariances(in_domain.mean, within, between)
    return Plda(adapted.mean, adapted.transform @ transform, adapted.psi)


def coral_plus(plda: Plda, in_domain: Statistics, within_scale: float, between_scale: float) -> Plda:
    """Lee, Wang and Koshinaka, 2019: each covariance grows towards its image in the domain's colours."""
    within, between = plda.covariances()
    recolouring = _power(in_domain.within + in_domain.between, 0.5) @ _power(within + between, -0.5)

    def grown(covariance: np.ndarray, scale: float) -> np.ndarray:
        return covariance + scale * _excess(recolouring @ covariance @ recolouring.T, covariance)

    return Plda.from_covariances(in_domain.mean, grown(within, within_scale), grown(between, between_scale))


METHODS = {"kaldi": kaldi, "coral_plus": coral_plus}


def interpolated(plda: Plda, in_domain: Plda, weight: float) -> Plda:
    """Garcia-Romero and McCree, 2014: the weighted mean of two models' parameters."""
    parts = zip((plda.mean, *plda.covariances()), (in_domain.mean, *in_domain.covariances()), strict=True)
    return Plda.from_covariances(*((1 - weight) * own + weight * other for own, other in parts))


def _excess(covariance: np.ndarray, other: np.ndarray) -> np.ndarray:
    """What the first has beyond the other, along the axes that make both diagonal.

    Whitening their sum finds those axes even where few speakers leave either one singular.
    """
    whitening, colouring = _power(covariance + other, -0.5), _power(covariance + other, 0.5)
    differences, axes = np.linalg.eigh(whitening @ (covariance - other) @ whitening)
    directions = colouring @ axes
    return directions * np.maximum(differences, 0) @ directions.T


def _power(covariance: np.ndarray, exponent: float) -> np.ndarray:
    """Zero in the directions that have no variance."""
    variances, axes = np.linalg.eigh(covariance)
    varying = variances > NEGLIGIBLE_VARIANCE * variances.max()
    return axes[:, varying] * variances[varying] ** exponent @ axes[:, varying].T
