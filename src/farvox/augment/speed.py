"""Speed perturbation: tempo and pitch change together, which makes a new voice. Ko et al., 2015."""

import numpy as np
import soxr

from farvox.audio import RATE


def at_speed(samples: np.ndarray, speed: float) -> np.ndarray:
    return samples if speed == 1 else soxr.resample(samples, RATE * speed, RATE)
