import numpy as np
import pytest
import torch

from farvox.training.classification import AamSoftmax, AmSoftmax, Softmax

SPEAKERS = torch.tensor([2, 0, 1, 2])


def cross_entropy(logits):
    return np.mean([np.log(np.exp(row).sum()) - row[k] for row, k in zip(logits, SPEAKERS, strict=True)])


@torch.no_grad()
def test_softmax_follows_its_formula():
    torch.manual_seed(0)
    loss, hidden = Softmax(5, 3), torch.randn(4, 5)
    logits = hidden.numpy() @ loss.weight.numpy().T + loss.bias.numpy()
    value, accuracy = loss(hidden, SPEAKERS)
    assert value == pytest.approx(cross_entropy(logits), rel=1e-5)
    assert accuracy == np.mean(logits.argmax(1) == SPEAKERS.numpy())


@pytest.mark.parametrize(
    ("kind", "scale", "penalised"),
    [
        (AmSoftmax, 30, lambda cosine: cosine - 0.2),
        (AamSoftmax, 32, lambda cosine: np.cos(np.arccos(cosine) + 0.2)),
    ],
)
@torch.no_grad()
def test_a_margin_softmax_follows_its_formula(kind, scale, penalised):
    torch.manual_seed(0)
    loss, hidden = kind(5, 3, scale=scale, margin=0.2), torch.randn(4, 5)
    logits = np.zeros((4, 3))
    for row, x in enumerate(hidden.numpy()):
        for k, w in enumerate(loss.weight.numpy()):
            cosine = x @ w / np.linalg.norm(x) / np.linalg.norm(w)
            logits[row, k] = scale * (penalised(cosine) if k == SPEAKERS[row] else cosine)
    assert loss(hidden, SPEAKERS)[0] == pytest.approx(cross_entropy(logits), rel=1e-5)


def test_the_angular_margin_has_no_jump_and_never_rewards_a_wider_angle():
    angles = torch.linspace(0, np.pi, 1000, dtype=torch.float64)
    steps = AamSoftmax(5, 3, scale=32, margin=0.5).penalised(angles.cos()).diff()
    assert (steps < 0).all()
    assert steps.min() > -0.004


@pytest.mark.parametrize("kind", [AmSoftmax, AamSoftmax])
@pytest.mark.parametrize("sign", [1, -1, 0])
def test_an_embedding_along_its_class_weight_has_a_finite_loss_and_gradient(sign, kind):
    loss = kind(5, 3, scale=30, margin=0.2)
    hidden = (sign * loss.weight[SPEAKERS]).detach().requires_grad_()
    value, _ = loss(hidden, SPEAKERS)
    value.backward()
    assert all(values.isfinite().all() for values in (value, hidden.grad, loss.weight.grad))
