"""Kaldi's features."""

from farvox.features.filterbank import fbank
from farvox.features.pitch_features import pitch

__all__ = ["fbank", "pitch"]
