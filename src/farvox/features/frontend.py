"""From one channel's samples to what a network reads."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from farvox.features.cmvn import sliding_cmvn
from farvox.features.filterbank import fbank
from farvox.features.framing import FRAME_LENGTH, FRAME_SHIFT, KALDI_SCALE, Overlap
from farvox.features.pitch_features import PitchTracker, process
from farvox.features.vad import frame_energy, voiced_frames

FULL_SCALE_ENERGY = FRAME_LENGTH * KALDI_SCALE**2
SILENCE_DB = -130


class NoSpeechError(ValueError):
    pass


@dataclass(frozen=True)
class Analysis:
    features: np.ndarray  # normalised; the voiced frames only
    voiced: np.ndarray  # a flag for every frame
    energy: np.ndarray  # of every frame, before the level was changed
    level: float  # in dB of full scale
    samples: int


@dataclass(frozen=True)
class Frontend:
    bins: int
    pitch: bool
    level: float | None
    vad: Mapping[str, Any] | None
    normalise: str
    window: int

    def analyse(self, blocks: Iterable[np.ndarray], keep: np.ndarray | None = None) -> Analysis:
        """`keep` takes the place of the VAD's decisions."""
        features, energy, samples = self._measure(blocks)
        level = 10 * math.log10(max(float(energy.mean()) / FULL_SCALE_ENERGY, 1e-30))
        if level < SILENCE_DB and keep is None:
            raise NoSpeechError("is silent")

        gain = 1.0
        if self.level is not None:
            # A gain is a constant in the log domain, so the audio need not be read twice.
            gain = 10 ** ((self.level - max(level, SILENCE_DB)) / 10)
            mel = features[:, : self.bins]
            mel += math.log(gain)
            # Digital silence would lie far below any real noise and swamp the variance.
            np.maximum(mel, 0, out=mel)

        if keep is None:
            keep = voiced_frames(energy * gain, **self.vad) if self.vad else np.ones(len(energy), bool)
        if not keep.any():
            raise NoSpeechError("has no frame that the VAD takes for speech")
        if self.normalise == "none":
            features = features[keep]
        else:
            features = sliding_cmvn(features, self.window, self.normalise == "mean_variance", keep)
        return Analysis(features, keep, energy, level, samples)

    def _measure(self, blocks: Iterable[np.ndarray]) -> tuple[np.ndarray, np.ndarray, int]:
        overlap, tracker = Overlap(FRAME_LENGTH, FRAME_SHIFT), PitchTracker()
        # These grow in place; joining a list of blocks would need twice the memory.
        mel, energy = bytearray(), bytearray()
        samples = 0
        for block in blocks:
            samples += len(block)
            whole_frames = overlap.extend(block)
            mel += fbank(whole_frames, self.bins).ravel().data
            energy += frame_energy(whole_frames).data
            if self.pitch:
                tracker.add(block)
        if not energy:
            raise NoSpeechError("is shorter than one frame of 25 ms")
        features = np.frombuffer(mel, np.float32).reshape(-1, self.bins)
        if self.pitch:
            features = np.concatenate([features, process(*tracker.finish())[: len(features)]], axis=1)
        return features, np.frombuffer(energy, np.float32), samples
