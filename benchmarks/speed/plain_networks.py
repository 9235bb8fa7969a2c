"""farvox's networks as the usual recipe has them: stock modules, eager, in the default memory format."""

import math

import torch
from torch import nn
from torch.nn import functional

# Kernel, dilation and channels of each layer; then blocks, inner and output channels of each stage.
ETDNN = [(5, 1), (1, 1), (3, 2), (1, 1), (3, 3), (1, 1), (3, 4), (1, 1), (1, 1)]
ONE_DIMENSIONAL = {
    "etdnn": ([(*shape, 512) for shape in ETDNN] + [(1, 1, 1500)], []),
    "resnet": ([(1, 1, 64)], [(2, 48, 96), (3, 64, 128), (3, 128, 256), (3, 256, 512)]),
    "tdresnet": (
        [(5, 1, 512), (3, 2, 512), (3, 3, 512), (3, 4, 512), (3, 5, 512)],
        [(3, 512, 1024), (3, 1024, 2048)],
    ),
}
# Blocks, channels, the first block's stride.
RESNET34 = [(3, 32, 1), (4, 64, 2), (6, 128, 2), (3, 256, 2)]


class PlainNetwork(nn.Module):
    """From batch x time x inputs to embeddings. `top` leads on to a classifier."""

    def __init__(self, architecture, inputs, width=1, pooling="statistics"):
        super().__init__()

        def scaled(channels):
            return max(1, round(channels * width))

        self.is_image = architecture == "resnet34"
        build = _image_layers if self.is_image else _time_layers
        layers, channels = build(architecture, inputs, scaled)
        self.frame_layers = nn.Sequential(*layers)
        self.pooling = GhostVlad(channels) if pooling == "ghostvlad" else Statistics(channels, self.is_image)
        self.outputs = size = scaled(256 if self.is_image else 512)
        self.embedding = nn.Linear(self.pooling.outputs, size)
        self.top = nn.Sequential() if self.is_image else nn.Sequential(nn.ReLU(), nn.BatchNorm1d(size))
        if architecture == "etdnn":
            self.top.extend([nn.Linear(size, size), nn.ReLU(), nn.BatchNorm1d(size)])

    def forward(self, features):
        if self.is_image:
            frames = self.frame_layers(features.mT[:, None]).transpose(1, 2).flatten(1, 2)
        else:
            frames = self.frame_layers(features.mT)
        return self.embedding(self.pooling(frames))

    def take_weights(self, state):
        """From the state dict of the same network in farvox, whose tensors come in the same order."""
        own = self.state_dict()
        for (name, tensor), given in zip(own.items(), state.values(), strict=True):
            own[name] = given.mT if tensor.ndim == 4 else given.reshape(tensor.shape)
        self.load_state_dict(own)


class Residual(nn.Module):
    def __init__(self, layers, shortcut):
        super().__init__()
        self.layers, self.shortcut = nn.Sequential(*layers), nn.Sequential(*shortcut)

    def forward(self, frames):
        result = self.layers(frames)
        result += self.shortcut(frames)
        return result


class Statistics(nn.Module):
    def __init__(self, channels, is_unbiased):
        super().__init__()
        self.outputs, self.correction = 2 * channels, int(is_unbiased)
        self.floor = 1e-7 if is_unbiased else 1e-5

    def forward(self, frames):
        deviation = (frames.var(2, correction=self.correction) + self.floor).sqrt()
        return torch.cat([frames.mean(2), deviation], dim=1)


class GhostVlad(nn.Module):
    def __init__(self, channels, clusters=8, ghosts=2):
        super().__init__()
        self.assignment = nn.Conv1d(channels, clusters + ghosts, 1)
        self.centres = nn.Parameter(nn.init.orthogonal_(torch.empty(clusters, channels)))
        self.outputs = clusters * channels

    def forward(self, frames):
        shares = self.assignment(frames).softmax(dim=1)[:, : len(self.centres)]
        residuals = shares @ frames.mT - shares.sum(2, keepdim=True) * self.centres
        return functional.normalize(residuals, dim=2).flatten(1)


def _time_layer(inputs, outputs, kernel=1, dilation=1):
    convolution = nn.Conv1d(inputs, outputs, kernel, padding=dilation * (kernel // 2), dilation=dilation)
    return [convolution, nn.ReLU(inplace=True), nn.BatchNorm1d(outputs)]


def _time_layers(architecture, channels, scaled):
    shapes, stages = ONE_DIMENSIONAL[architecture]
    layers = [nn.BatchNorm1d(channels, affine=False)]
    for kernel, dilation, outputs in shapes:
        layers += _time_layer(channels, scaled(outputs), kernel, dilation)
        channels = scaled(outputs)
    for count, *sizes in stages:
        inner, outputs = map(scaled, sizes)
        for _ in range(count):
            path = _time_layer(channels, inner) + _time_layer(inner, inner, 3) + _time_layer(inner, outputs)
            shortcut = [] if channels == outputs else [nn.Conv1d(channels, outputs, 1, bias=False)]
            layers.append(Residual(path, shortcut))
            channels = outputs
    return layers, channels


def _image_layer(inputs, outputs, kernel=3, stride=1):
    return [nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False), nn.BatchNorm2d(outputs)]


def _image_layers(_, inputs, scaled):
    channels = scaled(32)
    layers = [*_image_layer(1, channels), nn.ReLU(inplace=True)]
    for count, outputs, first_stride in RESNET34:
        for stride in [first_stride] + [1] * (count - 1):
            size = scaled(outputs)
            path = [
                *_image_layer(channels, size, 3, stride),
                nn.ReLU(inplace=True),
                *_image_layer(size, size),
            ]
            shortcut = [] if stride == 1 else _image_layer(channels, size, 1, stride)
            layers += [Residual(path, shortcut), nn.ReLU(inplace=True)]
            channels = size
    return layers, channels * math.ceil(inputs / 8)
