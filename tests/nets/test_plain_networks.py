import pytest
import torch

from benchmarks.speed.plain_networks import PlainNetwork
from designs import EVERY_DESIGN, assert_alike, seasoned

BENCHMARKED = [
    (name, pooling) for name, pooling in EVERY_DESIGN if name != "ecapa" and pooling != "attentive"
]


@pytest.mark.parametrize(("architecture", "pooling"), BENCHMARKED)
@torch.no_grad()
def test_a_network_equals_its_twin_of_stock_modules(architecture, pooling):
    ours, plain = seasoned(architecture, pooling), PlainNetwork(architecture, 43, 0.125, pooling).eval()
    plain.take_weights(ours.state_dict())
    features = torch.randn(3, 57, 43)
    assert_alike(ours.top(ours(features)), plain.top(plain(features)))
