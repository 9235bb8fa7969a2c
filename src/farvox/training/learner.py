"""A network with one weighted loss for each objective."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from farvox.nets.network import Network
from farvox.training.classification import AmSoftmax
from farvox.training.team import Team

# Features as utterances x segments x time x values, and the utterances' labels.
Batches = Sequence[tuple[Tensor, Tensor]]


class Learner(nn.Module):
    def __init__(
        self, network: Network, losses: Sequence[nn.Module], weights: Sequence[float], team: Team
    ) -> None:
        super().__init__()
        self.network, self.losses, self.weights, self.team = network, nn.ModuleList(losses), weights, team
        # Compiled twice at most: for the first length of crop, and then for any.
        self._embed_in_training: Callable = torch.compile(network.forward) if team.on_gpu else network.forward

    def forward(self, batches: Batches) -> tuple[Tensor, Tensor]:
        """The total loss, and the first objective's accuracy."""
        results = self.results(batches)
        weighted = [weight * loss for weight, (loss, _) in zip(self.weights, results, strict=True)]
        return torch.stack(weighted).sum(), results[0][1]

    def scale_margins(self, share: float) -> None:
        for loss in self.losses:
            if isinstance(loss, AmSoftmax):
                loss.margin = share * loss.full_margin

    def results(self, batches: Batches) -> list[tuple[Tensor, Tensor]]:
        """Loss and accuracy of as many objectives as there are batches. They share the batch norms."""
        shapes = [(len(labels), features.shape[1]) for features, labels in batches]
        sizes = [utterances * segments for utterances, segments in shapes]
        embeddings = self._embeddings(batches)
        hidden = self.network.top(embeddings)
        results = []
        for loss, (_, labels), shape, embedded, topped in zip(
            self.losses, batches, shapes, embeddings.split(sizes), hidden.split(sizes), strict=False
        ):
            # A classifier reads the segment layers. Segments are compared where trials are: as embeddings.
            is_classifier = shape[1] == 1
            results.append(loss(topped if is_classifier else embedded.unflatten(0, shape), labels))
        return results

    def _embeddings(self, batches: Batches) -> Tensor:
        """In fp32, of all the team's crops."""
        crops = [features.flatten(0, 1) for features, _ in batches]
        embed = self._embed_in_training if self.training else self.network
        with torch.autocast(self.team.device.type, torch.bfloat16, enabled=self.team.on_gpu):
            embeddings = embed(torch.cat(crops)).float()
        if self.team.size == 1 or not self.training:
            return embeddings
        shares = embeddings.split([len(part) for part in crops])
        wholes = [
            self.team.gathered(share.unflatten(0, features.shape[:2]), len(labels))
            for share, (features, labels) in zip(shares, batches, strict=True)
        ]
        return torch.cat([whole.flatten(0, 1) for whole in wholes])
