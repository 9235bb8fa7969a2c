"""Every architecture with every pooling."""

import torch

from farvox.nets.network import ARCHITECTURES, Design, Network
from farvox.study.schema import defaults

POOLINGS = ("statistics", "attentive", "ghostvlad")
EVERY_DESIGN = [(name, pooling) for name in ARCHITECTURES for pooling in POOLINGS]


def fresh(architecture, pooling=None, width=0.125, inputs=43):
    torch.manual_seed(0)
    settings = {"architecture": architecture, "pooling": pooling, "width": width}
    return Network(Design(**defaults("system", network=settings)["network"]), inputs)


@torch.no_grad()
def seasoned(architecture, pooling=None, width=0.125, inputs=43):
    """In evaluation mode, with batch norms that scale, shift and fit their input, as trained ones do."""
    network = fresh(architecture, pooling, width, inputs)
    for norm in network.modules():
        if isinstance(norm, torch.nn.BatchNorm2d):
            norm.momentum = 1
            if norm.affine:
                norm.weight.uniform_(0.3, 0.8)
                norm.bias.uniform_(-0.2, 0.4)
    network(torch.randn(4, 40, inputs) + 0.5)
    return network.eval()


def assert_alike(found, expected, tolerance=1e-4):
    """Relative to the largest value."""
    found, expected = torch.as_tensor(found), torch.as_tensor(expected)
    torch.testing.assert_close(found, expected, rtol=0, atol=tolerance * expected.abs().max().item())
