import torch
from torch._dynamo.testing import CompileCounterWithBackend

from farvox.nets import resnet34


def test_a_strided_network_compiles_twice_for_even_and_odd_lengths(monkeypatch):
    monkeypatch.setattr(resnet34, "STAGES", [(1, 64, 2)])
    layers = resnet34.ImageStack(inputs=24, width=1).to(memory_format=torch.channels_last)
    counter = CompileCounterWithBackend("aot_eager")
    compiled = torch.compile(layers, backend=counter)
    for length in (200, 225, 250, 275):
        frames = compiled(torch.zeros(2, length, 24), None)
        assert frames.shape == (2, (length + 1) // 2, 12 * 64)
    assert counter.frame_count == 2
