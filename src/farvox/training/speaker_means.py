"""A trained network's mean output for each speaker: where a new classifier starts."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from farvox import seeds
from farvox.nets.network import Network
from farvox.training.batches import Feed

UTTERANCES_PER_SPEAKER = 8


@torch.no_grad()
def speaker_means(network: Network, feed: Feed, seed: int, device: torch.device) -> Tensor:
    """Speakers x outputs, up to scale. A random classifier's first gradients would undo the network."""
    examples = feed.examples
    entries = seeds.generator(seed, "speaker means").permutation(np.flatnonzero(~examples.is_held_out))
    entries = entries[np.argsort(examples.labels[entries], kind="stable")]
    speakers = examples.labels[entries]
    turns = np.arange(len(entries)) - np.searchsorted(speakers, speakers)

    sums = torch.zeros(len(examples.speaker_names), network.outputs, device=device)
    network.eval()
    for batch in feed.clean_batches(entries[turns < UTTERANCES_PER_SPEAKER]):
        features, labels = batch.on(device)
        sums.index_add_(0, labels, functional.normalize(network.top(network(features.flatten(0, 1)))))
    return sums
