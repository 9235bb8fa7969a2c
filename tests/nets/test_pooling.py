import numpy as np
import torch

from farvox.nets.pooling import GhostVlad, Statistics


def test_statistics_are_mean_and_deviation():
    frames = torch.tensor([[[1.0, 10], [3, 10], [99, 99]]])
    pooled = Statistics(2, correction=0, floor=1e-5)(frames, torch.tensor([[[1.0], [1], [0]]]))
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
