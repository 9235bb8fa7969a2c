import pytest
import torch

from benchmarks.speed.plain_networks import PlainNetwork
from designs import EVERY_DESIGN, assert_alike, seasoned


@pytest.mark.parametrize(("architecture", "pooling"), EVERY_DESIGN)
@torch.no_grad()
def test_a_network_equals_its_twin_of_stock_modules(architecture, pooling):
    ours, plain = seasoned(architecture, pooling), PlainNetwork(architecture, 43, 0.125, pooling).eval()
    plain.take_weights(ours.state_dict())
    features = torch.randn(3, 57, 43)
    assert_alike(ours.top(ours(features)), plain.top(plain(features)))
