"""From one channel's samples to what a network reads."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from farvox.features.cmvn import sliding_cmvn
from farvox.features.filterbank import fbank, fbank_of_clips
from farvox.features.framing import FRAME_LENGTH, FRAME_SHIFT, KALDI_SCALE, Overlap
from farvox.features.pitch_features import PitchTracker, pitch, process
from farvox.features.vad import frame_energy, voiced_frames

FULL_SCALE_ENERGY = FRAME_LENGTH * KALDI_SCALE**2
SILENCE_DB = -130


class NoSpeechError(ValueError):
    pass


@dataclass(frozen=True)
class Measurement:
    """Every frame, at the recording's own level."""

    features: np.ndarray
    energy: np.ndarray
    samples: int


@dataclass(frozen=True)
class Speech:
    features: np.ndarray  # normalised; the voiced frames only
    voiced: np.ndarray  # a flag for every frame
    level: float  # of the recording, in dB of full scale


@dataclass(frozen=True)
class Frontend:
    bins: int
    taper: str
    pitch: bool
    level: float | None
    vad: Mapping[str, Any] | None
    normalise: str
    window: int | None  # None for the whole utterance

    def analyse(self, blocks: Iterable[np.ndarray]) -> Speech:
        return self.speech_of(self.measure(blocks))

    def measure(self, blocks: Iterable[np.ndarray]) -> Measurement:
        overlap, tracker = Overlap(FRAME_LENGTH, FRAME_SHIFT), PitchTracker()
        # These grow in place; joining a list of blocks would need twice the memory.
        mel, energy = bytearray(), bytearray()
        samples = 0
        for block in blocks:
            samples += len(block)
            whole_frames = overlap.extend(block)
            mel += fbank(whole_frames, self.bins, self.taper).ravel().data
            energy += frame_energy(whole_frames).data
            if self.pitch:
                tracker.add(block)
        features = np.frombuffer(mel, np.float32).reshape(-1, self.bins)
        if self.pitch:
            features = _pasted(features, process(*tracker.finish()))
        return Measurement(features, np.frombuffer(energy, np.float32), samples)

    def measure_clips(self, clips: Sequence[np.ndarray]) -> list[Measurement]:
        """As `measure`, and faster for many short recordings."""
        features = fbank_of_clips(clips, self.bins, self.taper)
        if self.pitch:
            features = [_pasted(mel, pitch(clip)) for mel, clip in zip(features, clips, strict=True)]
        return list(map(Measurement, features, map(frame_energy, clips), map(len, clips)))

    def speech_of(self, measured: Measurement) -> Speech:
        """Level, VAD and normalisation. The measured features are changed in place."""
        features, energy = measured.features, measured.energy
        if not len(energy):
            raise NoSpeechError("is shorter than one frame of 25 ms")
        level = level_of(energy)
        if level < SILENCE_DB:
            raise NoSpeechError("is silent")
        if not math.isfinite(level):
            raise NoSpeechError("has samples far beyond full scale")

        gain = self.gain(level)
        self.amplify(features[:, : self.bins], math.log(gain))

        keep = voiced_frames(energy * gain, **self.vad) if self.vad else np.ones(len(energy), bool)
        if not keep.any():
            raise NoSpeechError("has no frame that the VAD takes for speech")
        if self.normalise == "none":
            return Speech(features[keep], keep, level)
        window, variance = self.window or len(features), self.normalise == "mean_variance"
        return Speech(sliding_cmvn(features, window, variance, keep), keep, level)

    def gain(self, level: float) -> float:
        """In power, for a recording of this level."""
        return 1.0 if self.level is None else 10 ** ((self.level - max(level, SILENCE_DB)) / 10)

    def amplify(self, mel: Any, log_gain: Any, xp: ModuleType = np) -> None:
        """In place, in numpy or torch. A gain is a constant in the log domain, so audio is read only once."""
        if self.level is not None:
            mel += log_gain
            # Digital silence would lie far below any real noise and swamp the variance.
            xp.clip(mel, 0, None, out=mel)


def level_of(energy: np.ndarray) -> float:
    """In dB of full scale."""
    return 10 * math.log10(max(float(energy.sum()) / len(energy) / FULL_SCALE_ENERGY, 1e-30))


def _pasted(mel: np.ndarray, pitch_values: np.ndarray) -> np.ndarray:
    return np.concatenate([mel, pitch_values[: len(mel)]], axis=1)
