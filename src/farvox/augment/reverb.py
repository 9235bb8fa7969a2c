"""Convolution with a room's impulse response, after Kaldi's wav-reverberate."""

import numpy as np
import torch

SMALLEST_BLOCK = 4096


class Room:
    def __init__(self, response: np.ndarray) -> None:
        # The absolute peak: Kaldi's signed maximum misplaces an inverted response.
        self._delay = int(abs(response).argmax())
        self._response = torch.from_numpy(response / response[self._delay])
        self._spectra: dict[int, torch.Tensor] = {}

    def reverberate(self, samples: np.ndarray) -> np.ndarray:
        """Aligned with `samples`, and of their length and power."""
        length, overlap = len(samples), len(self._response) - 1
        size = _block_size(length, overlap)
        if size not in self._spectra:
            self._spectra[size] = torch.fft.rfft(self._response, size)

        # Overlap-save, with all blocks in one batch.
        step = size - overlap
        padded = np.zeros(-(-length // step) * step + overlap, np.float32)
        padded[overlap - self._delay :][:length] = samples
        spectra = torch.fft.rfft(torch.from_numpy(padded).unfold(0, size, step)).mul_(self._spectra[size])
        wet = torch.fft.irfft(spectra, size).numpy()[:, overlap:].reshape(-1)[:length]
        return np.multiply(wet, gain_to(wet, power(samples)), out=wet)


def power(samples: np.ndarray) -> float:
    signal = torch.from_numpy(samples)
    return float(signal @ signal) / len(samples)


def gain_to(samples: np.ndarray, wanted_power: float) -> np.float32:
    found = power(samples)
    return np.float32((wanted_power / found) ** 0.5 if found else 0)


def _block_size(length: int, overlap: int) -> int:
    """The power of two that makes the least work."""
    smallest = max(SMALLEST_BLOCK, 1 << (overlap + 1).bit_length())
    sizes = [smallest << doublings for doublings in range(3)]
    return min(sizes, key=lambda size: -(-length // (size - overlap)) * size * size.bit_length())
