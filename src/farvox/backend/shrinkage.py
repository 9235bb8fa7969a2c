"""Pulls a covariance from few vectors towards one that is the same in every direction."""

from typing import Literal

import numpy as np

Shrinkage = float | Literal["auto"]


def shrunk(variances: np.ndarray, strength: Shrinkage, freedom: int) -> np.ndarray:
    """A covariance's eigenvalues, moved towards their mean. `freedom` counts its independent vectors."""
    share = oracle_share(variances, freedom) if strength == "auto" else strength
    return (1 - share) * variances + share * variances.mean()


def oracle_share(variances: np.ndarray, freedom: int) -> float:
    """Oracle approximating shrinkage (Chen, Wiesel, Eldar and Hero, 2010): the least squared error."""
    size, squares, squared_sum = len(variances), np.sum(variances**2), np.sum(variances) ** 2
    noise = (1 - 2 / size) * squares + squared_sum
    unevenness = (freedom + 1 - 2 / size) * (squares - squared_sum / size)
    return float(noise / unevenness) if unevenness > noise else 1.0
