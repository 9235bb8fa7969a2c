import pytest
import torch
from torch.nn import functional

from designs import assert_alike, fresh, seasoned
from farvox.nets.description import count_weights, describe
from farvox.reporting.tables.architecture import architecture_table


@pytest.fixture(scope="module")
def published():
    with torch.device("meta"):
        return fresh("ecapa", width=1, inputs=80)


def test_it_has_the_published_size(published):
    assert round(sum(weights.numel() for weights in published.parameters()), -5) == 6_200_000
    assert (published.pooling.outputs, published.outputs, len(published.top)) == (3072, 192, 0)


def test_its_table_has_a_row_for_each_block(published):
    systems = [{"name": "one", "label": "One", "losses": []}]
    records = architecture_table({"caption": "", "systems": systems}, [describe(published)]).records

    blocks = [(row["dilations"], row["channels"]) for row in records if row["layer"].startswith("Res2")]
    assert blocks == [(f"1, {dilation}, 1", "512, 64, 512") for dilation in (2, 3, 4)]
    assert records[-3]["layer"] == "Attentive mean and standard deviation"
    assert (records[-1]["context"], records[-1]["weights"]) == (131, count_weights(published))


def normalised(norm, values):
    return functional.batch_norm(values, norm.running_mean, norm.running_var, norm.weight, norm.bias)


def convolved(layer, values, dilation=1):
    weight, bias = layer.convolution.weight[:, :, 0], layer.convolution.bias
    return normalised(layer.norm, functional.conv1d(values, weight, bias, 1, "same", dilation).relu())


@torch.no_grad()
def test_it_equals_a_direct_implementation():
    network, features = seasoned("ecapa", width=0.5), torch.randn(2, 57, 43)
    stem, *blocks, last = network.frame_layers.parts
    values, outputs = convolved(stem, normalised(network.standardise, features.mT)), []
    for block, dilation in zip(blocks, (2, 3, 4), strict=True):
        first, res2, third = block.layers.parts
        x = convolved(first, values).split(32, dim=1)
        y = [x[0], convolved(res2.layers[0], x[1], dilation)]
        for i in range(2, 8):
            y.append(convolved(res2.layers[i - 1], x[i] + y[i - 1], dilation))
        branch = convolved(third, torch.cat(y, dim=1))
        gates = block.gate[2](block.gate[0](branch.mean(2)).relu()).sigmoid()
        values = values + gates[..., None] * branch
        outputs.append(values)
    pooled = network.pooling(convolved(last, torch.cat(outputs, dim=1)).mT, None)
    assert_alike(network(features), network.embedding(normalised(network.pooled_norm, pooled)), 1e-5)
