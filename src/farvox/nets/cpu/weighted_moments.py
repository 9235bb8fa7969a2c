"""Attentive pooling's sums, with one array beside the frames and their scores."""

from typing import Any

import numpy as np
import torch
from numba import njit
from torch import Tensor


class WeightedMoments(torch.autograd.Function):
    """From frames and scores, both batch x time x channels, to log(sum of exp(score)), mean and variance."""

    @staticmethod
    def forward(ctx: Any, frames: Tensor, scores: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        frames, peaks = frames.contiguous(), scores.amax(1)
        weights = (scores - peaks[:, None]).exp_()
        totals, means, variances = weights.sum(1), torch.zeros_like(peaks), torch.zeros_like(peaks)
        weights /= totals[:, None]
        _add_up(frames.numpy(), weights.numpy(), means.numpy(), variances.numpy())
        ctx.save_for_backward(frames, weights, means, variances)
        return peaks + totals.log(), means, variances

    @staticmethod
    def backward(ctx: Any, of_logs: Tensor, of_means: Tensor, of_variances: Tensor) -> tuple[Tensor, Tensor]:
        frames, weights, means, variances = ctx.saved_tensors
        constants = torch.stack([means, of_means, of_variances, of_logs - of_variances * variances], dim=1)
        of_frames, of_scores = torch.empty_like(frames), torch.empty_like(weights)
        _pass_back(frames.numpy(), weights.numpy(), constants.numpy(), of_frames.numpy(), of_scores.numpy())
        return of_frames, of_scores


@njit(cache=True, nogil=True)
def _add_up(frames: np.ndarray, weights: np.ndarray, means: np.ndarray, variances: np.ndarray) -> None:
    for row in range(len(frames)):
        values, weight, mean, variance = frames[row], weights[row], means[row], variances[row]
        for time in range(len(values)):
            for i in range(len(mean)):
                mean[i] += weight[time, i] * values[time, i]
        for time in range(len(values)):
            for i in range(len(mean)):
                deviation = values[time, i] - mean[i]
                variance[i] += weight[time, i] * deviation * deviation


@njit(cache=True, nogil=True)
def _pass_back(
    frames: np.ndarray,
    weights: np.ndarray,
    constants: np.ndarray,
    of_frames: np.ndarray,
    of_scores: np.ndarray,
) -> None:
    for row in range(len(frames)):
        own = constants[row]
        mean, of_mean, of_variance, offset = own[0], own[1], own[2], own[3]
        for time in range(frames.shape[1]):
            frame, weight = frames[row, time], weights[row, time]
            of_frame, of_score = of_frames[row, time], of_scores[row, time]
            for i in range(len(mean)):
                deviation = frame[i] - mean[i]
                pull = of_variance[i] * deviation
                of_frame[i] = weight[i] * (of_mean[i] + pull + pull)
                of_score[i] = weight[i] * ((of_mean[i] + pull) * deviation + offset[i])
