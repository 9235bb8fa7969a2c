import pytest
import torch

from farvox.nets.description import count_weights
from networks import PUBLISHED, network, weathered


@pytest.mark.parametrize(
    ("name", "weights", "pooled"),
    [
        ("E-TDNN", 6.35e6, 3000),
        ("ResNet", 2.46e6, 1024),
        ("TDResNet", 34.2e6, 4096),
        ("TDResNet-G", 40.5e6, 16384),
    ],
)
def test_sizes_are_the_published_ones(name, weights, pooled):
    with torch.device("meta"):
        built = network(name)
    assert count_weights(built) == pytest.approx(weights, rel=0.02)
    assert (built.pooling.outputs, built.outputs) == (pooled, 512)


@pytest.mark.parametrize(
    ("name", "context"), [("E-TDNN", 23), ("ResNet", 23), ("TDResNet", 45), ("TDResNet-G", 45)]
)
def test_an_output_frame_depends_on_the_published_context(name, context):
    layers = weathered(name, width=0.125).frame_layers.double()
    frames = torch.randn(1, 43, 1, 101, dtype=torch.float64, requires_grad=True)
    layers(frames, None)[..., 50].sum().backward()
    seen = frames.grad[0, :, 0].any(dim=0).nonzero().flatten().tolist()
    assert seen == list(range(50 - context // 2, 51 + context // 2))
    assert layers.context == context


@pytest.mark.parametrize("name", PUBLISHED)
@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
def test_short_and_constant_inputs_give_finite_outputs_and_gradients(name, precision):
    built = network(name, width=0.0625)
    inputs = [torch.randn(2, frames, 43) for frames in (1, 8, 9)] + [
        torch.zeros(2, 30, 43),
        torch.ones(2, 30, 43),
    ]
    for features in inputs:
        for training in (True, False):
            built.train(training).zero_grad()
            with torch.autocast("cpu", torch.bfloat16, enabled=precision == torch.bfloat16):
                output = built.top(built(features))
            (output.float() * torch.randn(output.shape)).sum().backward()
            assert output.isfinite().all()
            assert all(weights.grad.isfinite().all() for weights in built.parameters())


@pytest.mark.parametrize("name", PUBLISHED)
@torch.no_grad()
def test_a_short_clip_embeds_alike_alone_and_beside_a_long_one(name):
    built, batch = weathered(name), torch.randn(2, 2000, 43)
    alone = built(batch[:1, :100])[0]
    beside = built(batch, torch.tensor([100, 2000]))[0]
    torch.testing.assert_close(beside, alone, rtol=0, atol=1e-5 * alone.abs().max())
    assert not torch.allclose(built(batch)[0], alone, rtol=0, atol=1e-4 * alone.abs().max())
