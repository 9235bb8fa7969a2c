"""A back end: subtract a mean, project, normalise the length, then PLDA or cosine."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from farvox import stored
from farvox.backend.plda import Plda
from farvox.errors import InputError


@dataclass(frozen=True)
class Backend:
    mean: np.ndarray
    projection: np.ndarray | None  # affine, as in Kaldi: its last column is an offset
    plda: Plda | None

    @property
    def rank(self) -> int:
        return len(self.mean if self.projection is None else self.projection)

    def normalise(self, embeddings: np.ndarray) -> np.ndarray:
        """Centred, projected and scaled to length sqrt(rank)."""
        if embeddings.shape[1] != len(self.mean):
            raise InputError(f"the back end takes {len(self.mean)} dimensions, not {embeddings.shape[1]}")
        vectors = embeddings - self.mean.astype(np.float32)
        if self.projection is not None:
            matrix, offset = self._projection
            vectors = vectors @ matrix
            vectors += offset
        return rescale(vectors, np.einsum("ij,ij->i", vectors, vectors))

    @cached_property
    def _projection(self) -> tuple[np.ndarray, np.ndarray]:
        assert self.projection is not None
        return np.array(self.projection[:, :-1].T, np.float32, order="C"), self.projection[:, -1].astype(
            np.float32
        )

    def save(self, path: Path) -> None:
        arrays = {"mean": self.mean}
        if self.projection is not None:
            arrays["projection"] = self.projection
        if self.plda:
            arrays |= {f"plda/{name}": values for name, values in vars(self.plda).items()}
        stored.save(path, "back end", arrays, {"rank": self.rank})

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays, _ = stored.load(path, "back end")
        plda = {
            name.removeprefix("plda/"): values for name, values in arrays.items() if name.startswith("plda/")
        }
        return cls(arrays["mean"], arrays.get("projection"), Plda(**plda) if plda else None)


def rescale(vectors: np.ndarray, squared_lengths: np.ndarray) -> np.ndarray:
    """In place, so that each squared length becomes the dimension. A zero vector stays zero."""
    vectors *= np.sqrt(vectors.shape[1] / np.where(squared_lengths > 0, squared_lengths, 1))[:, None]
    return vectors
