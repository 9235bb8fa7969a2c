import numpy as np
import pytest
import torch

from farvox.study.schema import defaults
from farvox.training.losses import CONTRASTS, build_loss

# The first and the last row are copies of one utterance.
UTTERANCES = [7, 1, 4, 2, 7]
ROWS = range(len(UTTERANCES))


def unit(vector):
    return vector / np.linalg.norm(vector)


def drawn(segments):
    raw = np.random.default_rng(0).standard_normal((len(UTTERANCES), segments, 4)) + 1
    raw[-1] = raw[0] + 0.01
    return raw, [[unit(segment) for segment in row] for row in raw]


def computed(raw, **settings):
    loss = build_loss(defaults("objective", **settings), inputs=4, speakers=0)
    return loss(torch.as_tensor(raw), torch.tensor(UTTERANCES[: len(raw)]))


def others(j):
    return [k for k in ROWS if UTTERANCES[k] != UTTERANCES[j]]


def distances(e):
    for j in ROWS:
        yield np.sum((e[j][0] - e[j][1]) ** 2), min(np.sum((e[j][0] - e[k][1]) ** 2) for k in others(j))


def cross_entropy(query, own, rivals):
    logits = [32 * query @ unit(centroid) for centroid in [own, *rivals]]
    return np.log(np.sum(np.exp(logits))) - logits[0]


@pytest.mark.parametrize("margin", [4, 0.5])
def test_the_contrastive_loss_equals_a_direct_loop(margin):
    raw, e = drawn(2)
    costs = [positive + max(0, margin - negative) for positive, negative in distances(e)]
    loss, accuracy = computed(raw, loss="contrastive", margin=margin)
    assert loss == pytest.approx(np.mean(costs), rel=1e-5)
    assert accuracy == pytest.approx(np.mean([positive < negative for positive, negative in distances(e)]))


@pytest.mark.parametrize("margin", [4, 0])
def test_the_triplet_loss_equals_a_direct_loop(margin):
    raw, e = drawn(2)
    costs = [max(0, positive - negative + margin) for positive, negative in distances(e)]
    assert computed(raw, loss="triplet", margin=margin)[0] == pytest.approx(np.mean(costs), rel=1e-5)


@pytest.mark.parametrize("segments", [2, 4])
def test_the_prototypical_loss_equals_a_direct_loop(segments):
    raw, e = drawn(segments)
    centroids = [np.mean(row[:-1], axis=0) for row in e]
    costs = [cross_entropy(e[j][-1], centroids[j], [centroids[k] for k in others(j)]) for j in ROWS]
    assert computed(raw, loss="prototypical")[0] == pytest.approx(np.mean(costs), rel=1e-5)


@pytest.mark.parametrize("segments", [2, 4])
def test_the_ge2e_loss_equals_a_direct_loop(segments):
    raw, e = drawn(segments)
    costs = []
    for j in ROWS:
        for i in range(segments):
            own = np.mean(e[j][:i] + e[j][i + 1 :], axis=0)
            costs.append(cross_entropy(e[j][i], own, [np.mean(e[k], axis=0) for k in others(j)]))
    assert computed(raw, loss="ge2e")[0] == pytest.approx(np.mean(costs), rel=1e-5)


@pytest.mark.parametrize("name", CONTRASTS)
@pytest.mark.parametrize("embeddings", [torch.zeros(3, 2, 4), torch.ones(3, 2, 4), torch.ones(1, 2, 4)])
def test_collapsed_embeddings_and_a_lone_utterance_have_a_finite_loss_and_gradient(name, embeddings):
    embeddings = embeddings.clone().requires_grad_()
    loss, _ = computed(embeddings, loss=name)
    loss.backward()
    assert loss.isfinite()
    assert embeddings.grad.isfinite().all()
