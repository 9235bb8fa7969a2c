"""The front end on a batch of excerpts, on any device, with the values that whole recordings would give."""

import numpy as np
import torch
from torch import Tensor

from farvox.features.cmvn import VARIANCE_FLOOR
from farvox.features.filterbank import log_mel
from farvox.features.frontend import Frontend

# Stands for the whole utterance, so that a crop never costs an hour of audio.
LONGEST_WINDOW = 2000


def reach(frontend: Frontend, kept: np.ndarray, frames: int) -> range:
    """The frames of a recording that the normalisation of the `kept` ones draws on."""
    window = min(_window(frontend), frames)
    first, last = (min(max(int(frame) - window // 2, 0), frames - window) for frame in (kept[0], kept[-1]))
    return range(first, last + window)


def excerpt_features(
    frontend: Frontend, waves: Tensor, frames: Tensor, gains: Tensor, kept: Tensor
) -> Tensor:
    """Excerpts x `kept` frames x bins. Each wave has so many real `frames`, and covers its `reach`."""
    mel = log_mel(waves, frontend.bins, frontend.taper)
    frontend.amplify(mel, gains.log()[:, None, None], torch)
    features = _frames_of(mel, kept)
    if frontend.normalise == "none":
        return features

    # `sliding_cmvn`, whose loop over time would not suit a GPU, as differences of running sums.
    windows = frames.clamp(max=_window(frontend))[:, None]
    firsts = (kept - windows // 2).clamp(min=0).minimum(frames[:, None] - windows)

    def sliding_mean(values: Tensor) -> Tensor:
        sums = torch.nn.functional.pad(values, (0, 0, 1, 0)).cumsum_(1)
        return (_frames_of(sums, firsts + windows) - _frames_of(sums, firsts)) / windows[..., None]

    precise = mel.double()
    means = sliding_mean(precise)
    features -= means.float()
    if frontend.normalise == "mean_variance":
        variances = sliding_mean(precise.square()) - means.square()
        features *= variances.clamp(min=VARIANCE_FLOOR).float().rsqrt()
    return features


def _window(frontend: Frontend) -> int:
    return 1 if frontend.normalise == "none" else frontend.window or LONGEST_WINDOW


def _frames_of(values: Tensor, numbers: Tensor) -> Tensor:
    """values[row, numbers[row]], several times faster than indexing."""
    starts = torch.arange(len(values), device=values.device)[:, None] * values.shape[1]
    return values.flatten(0, 1).index_select(0, (starts + numbers).flatten()).unflatten(0, numbers.shape)
