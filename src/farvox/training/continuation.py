"""A continued run's classifier: the stored rows of known speakers, and the others' means."""

import logging
from collections.abc import Iterator, Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from farvox import seeds
from farvox.nets.model import Model
from farvox.nets.network import Network
from farvox.training.batches import Feed

log = logging.getLogger(__name__)

UTTERANCES_PER_SPEAKER = 8


@torch.no_grad()
def continue_classifier(classifier: nn.Module, key: str, model: Model, feed: Feed, seed: int) -> None:
    """A random classifier's first gradients would undo the network."""
    if key in model.classifiers:
        classifier.load_state_dict(model.classifiers[key])
        return
    state, is_new = classifier.state_dict(), torch.ones(len(feed.speakers), dtype=torch.bool)
    for stored, rows, stored_rows in _shared_rows(model, state, feed.speakers):
        for name, values in state.items():
            values[rows] = stored[name][stored_rows].to(values.device)
        is_new[rows] = False
    log.info("%d of %d speakers keep their classifier's rows", int((~is_new).sum()), len(is_new))
    if not is_new.any():
        return

    # A row's length paces its learning, and in a plain softmax is its say, so new ones get the usual length.
    weight = state["weight"]
    lengths = weight.norm(dim=1, keepdim=True)
    lengths = lengths if is_new.all() else lengths[~is_new].mean()
    means = speaker_means(model.network, feed, is_new.numpy(), seed, weight.device)
    weight[is_new] = (functional.normalize(means) * lengths)[is_new]


def speaker_means(
    network: Network, feed: Feed, wanted: np.ndarray, seed: int, device: torch.device
) -> Tensor:
    """Speakers x outputs, up to scale. Those that are not `wanted` stay at zero."""
    examples = feed.examples
    entries = seeds.generator(seed, "speaker means").permutation(np.flatnonzero(~examples.is_held_out))
    entries = entries[np.argsort(examples.labels[entries], kind="stable")]
    speakers = examples.labels[entries]
    turns = np.arange(len(entries)) - np.searchsorted(speakers, speakers)
    entries = entries[turns < UTTERANCES_PER_SPEAKER]

    sums = torch.zeros(len(wanted), network.outputs, device=device)
    network.eval()
    for speed in feed.speeds:
        needed = entries[wanted[feed.labels(entries, [speed] * len(entries))]]
        for batch in feed.fixed_batches(needed, speed):
            features, labels = batch.on(device)
            sums.index_add_(0, labels, functional.normalize(network.top(network(features.flatten(0, 1)))))
    return sums


def _shared_rows(
    model: Model, state: Mapping[str, Tensor], speakers: list[str]
) -> Iterator[tuple[Mapping[str, Tensor], list[int], list[int]]]:
    """Each stored classifier that has the same parts, with the shared speakers' rows here and there."""
    for key, names in model.speakers.items():
        if model.classifiers[key].keys() == state.keys():
            places = {name: row for row, name in enumerate(names)}
            rows = [row for row, name in enumerate(speakers) if name in places]
            yield model.classifiers[key], rows, [places[speakers[row]] for row in rows]
