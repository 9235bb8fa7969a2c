"""The CPU kernels against stock torch, which is what runs in double precision."""

import copy

import numpy as np
import pytest
import torch

from designs import EVERY_DESIGN, assert_alike, seasoned
from farvox.nets.convolution import Convolution
from farvox.nets.cpu import int8, winograd
from farvox.nets.layers import Layer, time_delay


@pytest.fixture(autouse=True)
def one_thread():
    torch.set_num_threads(1)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("is_image", [False, True])
def test_winograd_is_the_convolution_with_its_gradients(monkeypatch, is_image, seed):
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    monkeypatch.setattr(winograd, "BLOCK_VALUES", seed % 2 * winograd.BLOCK_VALUES)
    (inputs, outputs), dilation = rng.integers(32, 44, 2).tolist(), seed % 5 + 1
    lengths, bins = torch.randint(1, 2 + 3 * seed, (3,)), [rng.integers(1, 12)] * is_image
    shape = (3, 1, 1) if is_image else ((1, 3), 1, (0, dilation), (1, dilation))
    fast = Convolution(inputs, outputs, *shape, bias=False)
    stock = copy.deepcopy(fast).double()
    values = torch.randn(3, max(lengths), *bins, inputs, requires_grad=True)

    found, expected = fast(values), stock(values.double())
    assert "_Convolve" in str(found.grad_fn.next_functions)
    given = torch.randn_like(found)
    gradients = torch.autograd.grad(found, [values, fast.weight], given)
    wanted = torch.autograd.grad(expected, [values, stock.weight], given)
    with torch.no_grad():
        masked = fast(values, lengths), stock(values.double(), lengths)
    for ours, theirs in [(found, expected), masked, *zip(gradients, wanted, strict=True)]:
        assert_alike(ours, theirs.float(), 1e-5)


@pytest.mark.parametrize("relu", ["before", "after", None])
@pytest.mark.parametrize("has_residual", [False, True])
@pytest.mark.parametrize("channels", [1, 7, 600])
def test_fused_batch_norm_gives_stock_torchs_values_and_gradients(relu, has_residual, channels):
    torch.manual_seed(0)
    fast = Layer(Convolution(5, channels, 1), relu)
    for weights in fast.norm.parameters():
        torch.nn.init.normal_(weights)
    stock = copy.deepcopy(fast).double()
    values, residual, given = torch.randn(3, 31, 5), *torch.randn(2, 3, 31, channels)

    def results(layer, precision):
        inputs = [part.to(precision).requires_grad_() for part in [values, residual][: 1 + has_residual]]
        result = layer(inputs[0], None, *inputs[1:])
        return [result, *layer.buffers(), *torch.autograd.grad(result, [*inputs, *layer.parameters()], given)]

    for ours, theirs in zip(results(fast, torch.float32), results(stock, torch.float64), strict=True):
        torch.testing.assert_close(ours, theirs.to(ours.dtype), rtol=1e-4, atol=2e-4)


@pytest.mark.parametrize(("architecture", "pooling"), EVERY_DESIGN)
def test_a_training_step_gives_stock_torchs_gradients_and_running_statistics(architecture, pooling):
    fast = seasoned(architecture, pooling, width=0.25, inputs=11).train()
    stock = copy.deepcopy(fast).double()
    features, direction = 2 * torch.randn(3, 19, 11) + 5, torch.randn(3, fast.outputs)
    found, expected = fast(features), stock(features.double())
    for embeddings in (found, expected):
        (embeddings * direction).sum().backward()

    def gradients(network):
        return [weights.grad.float() for weights in network.frame_layers.parameters()]

    assert_alike(found, expected.float(), 1e-4)
    largest = max(gradient.norm() for gradient in gradients(stock))
    for ours, theirs in zip(gradients(fast), gradients(stock), strict=True):
        # One ReLU that rounding tips the other way moves a gradient by a few per cent.
        assert (ours - theirs).norm() < 0.1 * theirs.norm() + 1e-6 * largest
    for ours, theirs in zip(fast.buffers(), stock.buffers(), strict=True):
        assert_alike(ours, theirs.to(ours.dtype), 1e-4)


@pytest.mark.parametrize("training", [True, False])
@torch.no_grad()
def test_nan_survives_a_layer(training):
    layer, frames = time_delay(256, 256).train(training), torch.randn(1, 5, 256)
    layer.convolution.freeze(exact=training)
    frames[0, 2, 7] = torch.nan
    assert layer(frames, None)[0, 2].isnan().all()


@pytest.mark.skipif(not int8.suits(Convolution(256, 256, 1)), reason="needs an x86 processor with AVX2")
def test_int8_is_close_and_its_largest_products_do_not_overflow():
    torch.manual_seed(0)
    weights, frames = torch.randn(40, 300), torch.randn(20, 300).relu() - 0.4
    error = int8.Int8Product(weights)(frames, None) - frames @ weights.T
    assert 1e-3 < error.norm() / (frames @ weights.T).norm() < 0.03

    extremes = torch.stack([torch.ones(300), torch.zeros(300), torch.full((300,), -2.0)])
    extremes[0, 0] = 0
    products = int8.Int8Product(torch.tensor([[1.0], [-1], [0]]).expand(3, 300))(extremes, None)
    assert_alike(products, torch.tensor([[299.0, -299, 0], [0, 0, 0], [-600, 600, 0]]))
