"""The second source of crops: waveforms, augmented on the fly.

A loader process reads the audio and draws the scenes. The training device does the arithmetic.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from farvox import seeds
from farvox.augment.augmenter import Augmenter
from farvox.augment.scenes import Scene, Scenes, stacked
from farvox.augment.speed import at_speed
from farvox.features.excerpts import excerpt_features, reach
from farvox.features.framing import FRAME_SHIFT, frame_count, samples_in
from farvox.features.frontend import Frontend
from farvox.training.channels import Channels
from farvox.training.crops import Crop, frames_at

# Excerpts are padded to the longest of their group, and are at least this share of it.
LEAST_FILL = 0.7
# Few distinct lengths, since a GPU plans its FFTs anew for each.
PADDING_FRAMES = 10


class Excerpt(NamedTuple):
    place: int  # in the batch
    samples: np.ndarray
    scene: Scene
    frames: int
    gain: float
    kept: np.ndarray


class Group(NamedTuple):
    """Excerpts of similar length."""

    waves: Tensor
    frames: Tensor
    gains: Tensor
    kept: Tensor
    scenes: Scenes

    def features(self, frontend: Frontend) -> Tensor:
        waves = self.scenes.applied(self.waves, torch)
        return excerpt_features(frontend, waves, self.frames, self.gains, self.kept)


class LoadedWaveforms(NamedTuple):
    frontend: Frontend
    groups: list[Group]
    rows: Tensor  # where each crop lies among the groups'

    def features(self, device: torch.device) -> Tensor:
        features = [_as_tensors(group, device).features(self.frontend) for group in self.groups]
        return torch.cat(features).index_select(0, self.rows.to(device, non_blocking=True))


@dataclass(frozen=True)
class WaveformCrops:
    """A crop gets the features that it would have in an augmented copy of its whole recording.

    The speech frames are those that the VAD found in the clean audio.
    """

    channels: Channels
    frontend: Frontend
    augmenter: Augmenter

    def __call__(self, crops: Sequence[Crop], length: int) -> LoadedWaveforms:
        groups = list(_grouped([self._excerpt(place, crop, length) for place, crop in enumerate(crops)]))
        rows = np.argsort([excerpt.place for group in groups for excerpt in group])
        return LoadedWaveforms(self.frontend, [_padded(group) for group in groups], torch.from_numpy(rows))

    def _excerpt(self, place: int, crop: Crop, length: int) -> Excerpt:
        speech, total = _speech_frames(self.channels.voiced(crop.entry), crop.speed)
        kept = speech[crop.first : crop.first + length]
        frames = reach(self.frontend, kept, total)
        size = samples_in(len(frames))
        first, count = round(frames.start * FRAME_SHIFT * crop.speed), math.ceil(size * crop.speed)
        samples = at_speed(self.channels.samples(crop.entry, first, count), crop.speed)[:size]

        # The SNR and the level are the whole recording's, however loud this part of it is.
        power = 10 ** (self.channels.level(crop.entry) / 10)
        scene = self.augmenter.draw(size, power, seeds.generator(*crop.purpose))
        gain = self.frontend.gain(10 * math.log10(power + sum(scene.noise_powers)))
        return Excerpt(place, samples, scene, len(frames), gain, crop.repeated(kept - frames.start, length))


def _speech_frames(voiced: np.ndarray, speed: float) -> tuple[np.ndarray, int]:
    """Which frames of a recording at this speed are speech, and how many frames it has in all."""
    speech = np.flatnonzero(voiced)
    if speed == 1:
        return speech, len(voiced)
    total = max(1, frame_count(int(samples_in(len(voiced)) / speed)))
    numbers = np.arange(frames_at(speed, len(speech)))
    originals = (numbers * speed).astype(int)
    pauses_before = np.rint((speech[originals] - originals) / speed).astype(int)
    return np.minimum(numbers + pauses_before, total - 1), total


def _grouped(excerpts: list[Excerpt]) -> Iterator[list[Excerpt]]:
    while excerpts:
        least = LEAST_FILL * max(excerpt.frames for excerpt in excerpts)
        group = [excerpt for excerpt in excerpts if excerpt.frames >= least]
        excerpts = [excerpt for excerpt in excerpts if excerpt.frames < least]
        yield sorted(group, key=lambda excerpt: excerpt.scene.room is None)


def _padded(excerpts: list[Excerpt]) -> Group:
    _, waves, scenes, frames, gains, kept = zip(*excerpts, strict=True)
    length = samples_in(math.ceil(max(frames) / PADDING_FRAMES) * PADDING_FRAMES)
    arrays = stacked(waves, length), np.array(frames), np.array(gains, np.float32), np.array(kept)
    return _as_tensors(Group._make([*arrays, Scenes.of(scenes, length)]), torch.device("cpu"))


def _as_tensors(parts: Any, device: torch.device) -> Any:
    """Named tuples of arrays, on a device."""
    if isinstance(parts, tuple):
        return type(parts)(*(_as_tensors(part, device) for part in parts))
    is_array = isinstance(parts, np.ndarray | Tensor)
    return torch.as_tensor(parts).to(device, non_blocking=True) if is_array else parts
