"""Models, back ends and checkpoints on disk: safetensors, with settings and a format version inside."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from farvox.errors import InputError

FORMAT_VERSION = 1


def write_whole(path: Path, content: bytes) -> None:
    """Leave either the old file or the new one, wherever the process is killed."""
    partial = path.with_name(path.name + ".partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        partial.unlink(missing_ok=True)
        kept = " Its last version is intact." if path.exists() else ""
        raise InputError(f"{path}: cannot be written ({error.strerror}).{kept}") from error
    partial.replace(path)


def save(path: Path, kind: str, arrays: Mapping[str, np.ndarray], settings: Mapping[str, Any]) -> None:
    header = json.dumps({"kind": kind, "format_version": FORMAT_VERSION, "settings": settings})
    dense = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    write_whole(path, safetensors.numpy.save(dense, metadata={"farvox": header}))


def load(path: Path, kind: str) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            header = json.loads((file.metadata() or {}).get("farvox", "{}"))
            arrays = {name: file.get_tensor(name) for name in file.offset_keys()}
    except (OSError, safetensors.SafetensorError) as error:
        raise InputError(f"{path}: not a readable safetensors file ({error})") from error
    if header.get("kind") != kind:
        raise InputError(f"{path}: not a farvox {kind}")
    if header["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path}: format version {header['format_version']} needs a newer farvox")
    return arrays, header["settings"]
