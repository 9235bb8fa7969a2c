"""Imports Kaldi's mean.vec, transform.mat and plda, binary or text, as a back end."""

import io
from pathlib import Path

import numpy as np

from farvox.archives.foreign import open_binary, read_array, read_token
from farvox.backend.model import Backend
from farvox.backend.plda import Plda
from farvox.errors import InputError


def import_backend(mean: Path, lda: Path | None, plda: Path | None) -> Backend:
    centre, projection = _read(mean, axes=1), None
    if lda:
        projection = _read(lda, axes=2)
        missing_columns = len(centre) + 1 - projection.shape[1]
        if missing_columns not in (0, 1):
            raise InputError(f"{lda}: has {projection.shape[1]} columns, but {mean} has {len(centre)} values")
        projection = np.pad(projection, ((0, 0), (0, missing_columns)))
    backend = Backend(centre, projection, _read_plda(plda) if plda else None)
    if backend.plda and len(backend.plda.mean) != backend.rank:
        raise InputError(
            f"{plda}: has {len(backend.plda.mean)} dimensions, but {lda or mean} gives {backend.rank}"
        )
    return backend


def _read(path: Path, axes: int) -> np.ndarray:
    with open_binary(path) as file:
        values = read_array(file, str(path))
    if values.ndim != axes:
        raise InputError(f"{path}: not a {'vector' if axes == 1 else 'matrix'}")
    return _finite(values, path)


def _read_plda(path: Path) -> Plda:
    with open_binary(path) as file:
        opening = read_token(file)
        content = file.read()
    if opening not in ("<Plda>", "\0B<Plda>"):
        raise InputError(f"{path}: not a Kaldi PLDA model")
    # Kaldi marks a file as binary once, but the decoder expects the mark before each array.
    mark, arrays = opening.removesuffix("<Plda>").encode(), []
    for _ in range(3):
        rest = io.BytesIO(mark + content)
        arrays.append(_finite(read_array(rest, str(path)), path))
        content = rest.read()
    mean, transform, psi = arrays
    if psi.shape != mean.shape or transform.shape != (mean.size, mean.size) or (psi < 0).any():
        raise InputError(f"{path}: not a Kaldi PLDA model")
    return Plda(mean, transform, psi)


def _finite(values: np.ndarray, path: Path) -> np.ndarray:
    if not np.isfinite(values).all():
        raise InputError(f"{path}: has values that are not finite")
    return values.astype(float)
