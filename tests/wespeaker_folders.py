"""A made-up WeSpeaker checkpoint, and what its format says that it computes."""

import torch
import yaml
from torch.nn import functional

BLOCKS = [(stage, block) for stage, count in enumerate([3, 4, 6, 3], 1) for block in range(count)]


def random_state(bins=80):
    torch.manual_seed(0)
    state = {}

    def add(convolution, norm, inputs, outputs, kernel):
        state[f"{convolution}.weight"] = torch.randn(outputs, inputs, kernel, kernel) / kernel / inputs**0.5
        state[f"{norm}.weight"], state[f"{norm}.running_var"] = 0.5 + torch.rand(2, outputs)
        state[f"{norm}.bias"], state[f"{norm}.running_mean"] = 0.2 * torch.randn(2, outputs)
        state[f"{norm}.num_batches_tracked"] = torch.tensor(1234.5)

    add("conv1", "bn1", 1, inputs := 32, 3)
    for stage, block in BLOCKS:
        name, outputs = f"layer{stage}.{block}", 16 * 2**stage
        add(f"{name}.conv1", f"{name}.bn1", inputs, outputs, 3)
        add(f"{name}.conv2", f"{name}.bn2", outputs, outputs, 3)
        if inputs != outputs:
            add(f"{name}.shortcut.0", f"{name}.shortcut.1", inputs, outputs, 1)
        inputs = outputs
    state["seg_1.weight"], state["seg_1.bias"] = torch.randn(256, 64 * bins) / 70, torch.randn(256)
    return state | {"projection.weight": torch.randn(30, 256)}


def write_checkpoint(folder, state, bins=80, name="avg_model.pt", **config):
    folder.mkdir(exist_ok=True)
    usual = {
        "model": "ResNet34",
        "model_args": {"feat_dim": bins, "embed_dim": 256, "pooling_func": "TSTP", "two_emb_layer": False},
        "dataset_args": {"fbank_args": {"num_mel_bins": bins, "frame_shift": 10, "dither": 1.0}},
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(usual | config))
    torch.save(state, folder / name)
    return folder


def embedding_by_format(state, features):
    """Of one recording's time x bins."""

    def layer(image, convolution, norm, stride=1):
        weight = state[f"{convolution}.weight"]
        image = functional.conv2d(image, weight, stride=stride, padding=weight.shape[-1] // 2)
        tensors = [state[f"{norm}.{name}"] for name in ("running_mean", "running_var", "weight", "bias")]
        return functional.batch_norm(image, *tensors)

    image = layer(features.T[None, None], "conv1", "bn1").relu()
    for stage, block in BLOCKS:
        name, stride = f"layer{stage}.{block}", 2 if stage > 1 and block == 0 else 1
        hidden = layer(image, f"{name}.conv1", f"{name}.bn1", stride).relu()
        if stride > 1:
            image = layer(image, f"{name}.shortcut.0", f"{name}.shortcut.1", stride)
        image = (image + layer(hidden, f"{name}.conv2", f"{name}.bn2")).relu()
    pooled = torch.cat([image.mean(3).flatten(), (image.var(3) + 1e-7).sqrt().flatten()])
    return state["seg_1.weight"] @ pooled + state["seg_1.bias"]
