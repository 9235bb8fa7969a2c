"""A back end: subtract a mean, project, normalise the length, then PLDA or cosine, then AS-norm."""

from dataclasses import asdict, dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from farvox import stored
from farvox.backend.plda import Plda
from farvox.errors import InputError


@dataclass(frozen=True)
class Cohort:
    members: np.ndarray  # the embeddings of impostors, as a system gives them
    top: int  # how many of the closest a side is judged against


@dataclass(frozen=True)
class Backend:
    mean: np.ndarray
    projection: np.ndarray | None  # affine, as in Kaldi: its last column is an offset
    plda: Plda | None
    cohort: Cohort | None = None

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
        vectors *= length_scales(np.vecdot(vectors, vectors), self.rank)[:, None]
        return vectors

    def prepare(self, embeddings: np.ndarray) -> np.ndarray:
        """The vectors that are scored."""
        vectors = self.normalise(embeddings)
        return self.plda.diagonalise(vectors) if self.plda else vectors

    @cached_property
    def _projection(self) -> tuple[np.ndarray, np.ndarray]:
        assert self.projection is not None
        rows = np.array(self.projection.T, np.float32, order="C")
        return rows[:-1], rows[-1]

    def save(self, path: Path) -> None:
        arrays = {"mean": self.mean}
        if self.projection is not None:
            arrays["projection"] = self.projection
        if self.plda:
            arrays |= {f"plda/{name}": values for name, values in asdict(self.plda).items()}
        settings = {"rank": self.rank}
        if self.cohort:
            arrays["cohort"], settings["cohort_top"] = self.cohort.members, self.cohort.top
        stored.save(path, "back end", arrays, settings)

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays, settings = stored.load(path, "back end")
        plda = Plda(*(arrays[f"plda/{part.name}"] for part in fields(Plda))) if "plda/psi" in arrays else None
        cohort = Cohort(arrays["cohort"], settings["cohort_top"]) if "cohort" in arrays else None
        return cls(arrays["mean"], arrays.get("projection"), plda, cohort)


def length_scales(squared_lengths: np.ndarray, dimension: int) -> np.ndarray:
    """The factors that make each squared length the dimension. A zero vector stays zero."""
    return np.sqrt(dimension / np.where(squared_lengths > 0, squared_lengths, 1))
