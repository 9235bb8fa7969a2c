import functools

import numpy as np
import pytest
import torch

from farvox.nets.attention import Attentive
from farvox.nets.pooling import GhostVlad, Statistics


def test_statistics_are_mean_and_deviation():
    frames = torch.tensor([[[1.0, 10], [3, 10], [99, 99]]])
    pooled = Statistics(2, correction=0, floor=1e-5)(frames, torch.tensor([2]))
    np.testing.assert_allclose(pooled[0], [2, 10, 1, 0], atol=4e-3)


@torch.no_grad()
def test_ghostvlad_follows_its_formula():
    torch.manual_seed(0)
    pooling, frames = GhostVlad(channels=5, clusters=3, ghosts=2), torch.randn(1, 7, 5)
    weight, bias, centres = (p.numpy() for p in (*pooling.assignment.parameters(), pooling.centres))

    rows = np.zeros((3, 5))
    for x in frames[0].numpy():
        shares = np.exp(weight @ x + bias) / np.exp(weight @ x + bias).sum()
        assert len(shares) == 5
        for k in range(3):
            rows[k] += shares[k] * (x - centres[k])
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    np.testing.assert_allclose(pooling(frames, None)[0], rows.ravel(), atol=1e-6)


@pytest.mark.parametrize("precision", [torch.float32, torch.float64])
def test_statistics_have_the_gradient_of_their_formula(precision):
    torch.manual_seed(0)
    frames, given = torch.randn(2, 9, 5, dtype=precision, requires_grad=True), torch.randn(2, 10)
    found = Statistics(5, correction=1, floor=1e-7)(frames, None)
    expected = torch.cat([frames.mean(1), (frames.var(1) + 1e-7).sqrt()], dim=1)
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(*(torch.autograd.grad(pooled, frames, given) for pooled in (found, expected)))


@pytest.mark.parametrize("precision", [torch.float32, torch.float64])
def test_attentive_statistics_have_the_values_and_gradients_of_their_formula(precision):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    pooling = Attentive(channels=5, hidden=3, floor=1e-5).to(precision)
    torch.nn.init.normal_(pooling.score.weight, std=3)
    frames, given = torch.randn(2, 9, 5, dtype=precision, requires_grad=True), torch.randn(2, 10)

    whole = torch.cat([frames.mean(1), (frames.var(1, correction=0) + 1e-5).sqrt()], dim=1)
    joined = torch.cat([frames, whole[:, None].expand(2, 9, 10)], dim=2)
    matrix = torch.cat([pooling.of_frame.weight, pooling.of_overview.weight], dim=1)
    weights = ((joined @ matrix.T + pooling.of_overview.bias).tanh() @ pooling.score.weight.T).softmax(1)
    mean = (weights * frames).sum(1)
    expected = torch.cat([mean, ((weights * frames**2).sum(1) - mean**2 + 1e-5).sqrt()], dim=1)

    found, inputs = pooling(frames, None), [frames, *pooling.parameters()]
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(*(torch.autograd.grad(pooled, inputs, given) for pooled in (found, expected)))


@torch.no_grad()
def test_attentive_chunks_merge_even_where_their_weights_would_overflow():
    torch.manual_seed(0)
    pooling, frames = Attentive(channels=5, hidden=3, floor=1e-5), torch.randn(1, 200, 5)
    torch.nn.init.normal_(pooling.score.weight, std=100)
    overview = pooling.overview(frames, None)
    chunks = [pooling.summarise(chunk, None, overview) for chunk in frames.split(30, dim=1)]
    summary = functools.reduce(pooling.merge, chunks)
    assert summary[0].exp().isinf().any()
    torch.testing.assert_close(pooling.finish(summary), pooling(frames, None), rtol=0, atol=1e-4)


def test_merged_chunks_keep_a_small_deviation_beside_a_large_mean():
    torch.manual_seed(0)
    pooling, frames = Statistics(3, correction=0, floor=0), 1000 + 0.1 * torch.randn(1, 500, 3)
    chunks = [pooling.summarise(chunk, None) for chunk in frames.split(70, dim=1)]
    summary = functools.reduce(pooling.merge, chunks)
    np.testing.assert_allclose(pooling.finish(summary)[0, 3:], frames[0].double().std(0, correction=0), 2e-3)
