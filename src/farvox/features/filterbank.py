"""Kaldi's log mel filterbank (compute-fbank-feats --dither=0), in batched torch."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
import torch

from farvox.audio import RATE
from farvox.features.framing import FRAME_LENGTH, FRAME_SHIFT, KALDI_SCALE, as_signal, frame_count, samples_in

FFT_SIZE = 512
PRE_EMPHASIS = 0.97
LOWEST_FREQUENCY = 20
FLOOR = float(np.finfo(np.float32).eps)
# Few enough to stay in the processor's caches, and enough to hide torch's overhead.
BLOCK_FRAMES = 512
BAND_BINS = 16
TAPERS = {"povey": np.hanning(FRAME_LENGTH) ** 0.85, "hamming": np.hamming(FRAME_LENGTH)}


def fbank(samples: np.ndarray, bins: int = 40, taper: str = "povey") -> np.ndarray:
    """Frames x bins, from samples in [-1, 1] at 16 kHz."""
    with torch.inference_mode():
        return log_mel(torch.from_numpy(as_signal(samples)), bins, taper).numpy()


def fbank_of_clips(clips: Sequence[np.ndarray], bins: int, taper: str = "povey") -> list[np.ndarray]:
    """`fbank` of each, in one call: on a second of audio, half of a call's time is torch's overhead."""
    if not clips:
        return []
    firsts = np.cumsum([0, *(math.ceil(len(clip) / FRAME_SHIFT) for clip in clips)])
    # Whole blocks only, so that not even rounding depends on a clip's neighbours.
    frames = math.ceil(firsts[-1] / BLOCK_FRAMES) * BLOCK_FRAMES
    joined = np.zeros(samples_in(frames), np.float32)
    for first, clip in zip(firsts, clips, strict=False):
        joined[first * FRAME_SHIFT :][: len(clip)] = clip
    mel = fbank(joined, bins, taper)
    return [mel[first:][: frame_count(len(clip))] for first, clip in zip(firsts, clips, strict=False)]


def log_mel(waves: torch.Tensor, bins: int, taper: str = "povey") -> torch.Tensor:
    """(..., samples) to (..., frames, bins), on the device of `waves`."""
    *batch, length = waves.shape
    frames = frame_count(length)
    if not frames:
        return waves.new_empty(*batch, 0, bins)
    window, bands = _window(taper, waves.device), _mel_bands(bins, waves.device)

    # Pre-emphasis is linear, so it is done once for the signal instead of once for each overlapping frame.
    # That leaves out each frame's first sample. It goes last, as a rotation changes no power spectrum.
    emphasised = torch.sub(waves[..., 1:], waves[..., :-1], alpha=PRE_EMPHASIS)
    framed = emphasised.unfold(-1, FRAME_LENGTH - 1, FRAME_SHIFT)
    plain = waves.unfold(-1, FRAME_LENGTH, FRAME_SHIFT)
    sums = plain.sum(-1, keepdim=True)
    # Kaldi takes that sample for its own predecessor.
    edge_weight = float(KALDI_SCALE * TAPERS[taper][0] * (1 - PRE_EMPHASIS))

    size = math.ceil(frames / math.ceil(frames / BLOCK_FRAMES))
    padded = waves.new_zeros(*batch, size, FFT_SIZE)
    windowed = padded[..., : FRAME_LENGTH - 1]
    energies = waves.new_empty(*batch, frames, bins)
    for start in range(0, frames, size):
        # The last block steps back to be whole.
        first = min(start, frames - size)
        block, block_sums = framed.narrow(-2, first, size), sums.narrow(-2, first, size)
        torch.sub(block, block_sums, alpha=(1 - PRE_EMPHASIS) / FRAME_LENGTH, out=windowed).mul_(window)
        if edge_weight:
            edges = plain.narrow(-2, first, size)[..., :1]
            padded[..., -1:] = edge_weight * (edges - block_sums / FRAME_LENGTH)
        squares = torch.view_as_real(torch.fft.rfft(padded)).flatten(-2).square_().mT
        filtered = [weights @ squares.narrow(-2, *lines) for weights, lines in bands]
        energies.narrow(-2, first, size).copy_(torch.cat(filtered, -2).mT)
    return energies.clamp_(min=FLOOR).log_()


@cache
def _window(taper: str, device: torch.device) -> torch.Tensor:
    return torch.tensor(KALDI_SCALE * TAPERS[taper][1:], device=device).float()


@cache
def _mel_bands(bins: int, device: torch.device) -> list[tuple[torch.Tensor, tuple[int, int]]]:
    """Runs of neighbouring filters without their zeros: the weights, their first line and their width."""
    edges = np.linspace(_mel(LOWEST_FREQUENCY), _mel(RATE / 2), bins + 2)
    lines = _mel(np.fft.rfftfreq(FFT_SIZE, 1 / RATE))
    triangles = np.maximum(0, 1 - abs(lines - edges[1:-1, None]) / (edges[1] - edges[0]))
    if not triangles.any(axis=1).all():
        raise ValueError(f"{bins} mel bins are too many for a {FFT_SIZE}-point spectrum")
    bands = []
    # Each line twice: the product then also adds the squared real and imaginary parts.
    for band in np.split(triangles.repeat(2, axis=1), range(BAND_BINS, bins, BAND_BINS)):
        covered = np.flatnonzero(band.any(axis=0))
        bands.append((torch.tensor(band[:, covered], device=device).float(), (int(covered[0]), len(covered))))
    return bands


def _mel(hertz: np.ndarray | float) -> np.ndarray:
    return 1127 * np.log1p(np.divide(hertz, 700))
