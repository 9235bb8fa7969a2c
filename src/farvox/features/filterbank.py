"""Kaldi's log mel filterbank (compute-fbank-feats --dither=0), in batched torch."""

from functools import cache

import numpy as np
import torch

from farvox.audio import RATE
from farvox.features.framing import FRAME_LENGTH, FRAME_SHIFT, KALDI_SCALE, as_signal, frame_count

FFT_SIZE = 512
PRE_EMPHASIS = 0.97
LOWEST_FREQUENCY = 20
FLOOR = float(np.finfo(np.float32).eps)
# A block's frames and spectra stay in the processor's cache.
BLOCK_FRAMES = 192


def fbank(samples: np.ndarray, bins: int = 40) -> np.ndarray:
    """Frames x bins, from samples in [-1, 1] at 16 kHz."""
    return log_mel(torch.from_numpy(as_signal(samples)), bins).numpy()


@torch.inference_mode()
def log_mel(waves: torch.Tensor, bins: int) -> torch.Tensor:
    """(..., samples) to (..., frames, bins), on the device of `waves`."""
    *batch, length = waves.shape
    frames = frame_count(length)
    if not frames:
        return waves.new_empty(*batch, 0, bins)
    window, filters = _window(waves.device), _mel_filters(bins, waves.device)

    # Pre-emphasis is linear, so it is done once for the signal instead of once for each overlapping frame.
    # Only a frame's first sample would differ, and the window is zero there.
    emphasised = waves.new_empty(*batch, length + FFT_SIZE - FRAME_LENGTH)
    emphasised[..., 0] = 0
    emphasised[..., length:] = 0
    torch.sub(waves[..., 1:], waves[..., :-1], alpha=PRE_EMPHASIS, out=emphasised[..., 1:length])
    sums = waves.unfold(-1, FRAME_LENGTH, FRAME_SHIFT).sum(-1, keepdim=True)
    padded = emphasised.unfold(-1, FFT_SIZE, FRAME_SHIFT)

    energies = []
    for block, block_sums in zip(padded.split(BLOCK_FRAMES, -2), sums.split(BLOCK_FRAMES, -2), strict=True):
        windowed = torch.sub(block, block_sums, alpha=(1 - PRE_EMPHASIS) / FRAME_LENGTH).mul_(window)
        parts = torch.view_as_real(torch.fft.rfft(windowed)).flatten(-2)
        energies.append(parts.mul_(parts) @ filters)
    return torch.cat(energies, -2).clamp_(min=FLOOR).log_()


@cache
def _window(device: torch.device) -> torch.Tensor:
    povey = np.hanning(FRAME_LENGTH) ** 0.85
    return torch.tensor(np.pad(KALDI_SCALE * povey, (0, FFT_SIZE - FRAME_LENGTH)), device=device).float()


@cache
def _mel_filters(bins: int, device: torch.device) -> torch.Tensor:
    """Each row twice: the product then also adds the squared real and imaginary parts."""
    edges = np.linspace(_mel(LOWEST_FREQUENCY), _mel(RATE / 2), bins + 2)
    lines = _mel(np.fft.rfftfreq(FFT_SIZE, 1 / RATE))
    triangles = np.maximum(0, 1 - abs(lines[:, None] - edges[1:-1]) / (edges[1] - edges[0]))
    if not triangles.any(axis=0).all():
        raise ValueError(f"{bins} mel bins are too many for a {FFT_SIZE}-point spectrum")
    return torch.tensor(triangles.repeat(2, axis=0), device=device).float()


def _mel(hertz: np.ndarray | float) -> np.ndarray:
    return 1127 * np.log1p(np.divide(hertz, 700))
