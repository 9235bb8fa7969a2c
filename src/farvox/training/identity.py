"""Everything that decides a run's weights. The device and the number of processes are not part of it."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from farvox import tabular
from farvox.training.examples import Examples


def identity(
    system: Mapping[str, Any],
    examples: Sequence[Examples],
    recordings: Mapping[str, pa.Table],
    start: Path | None,
) -> dict[str, Any]:
    return {
        "frontend": system["frontend"],
        "network": digest(start.read_bytes()) if start else system["network"],
        "training": system["training"],
        "objectives": [
            objective | {"set": found.digest(), "sounds": _sounds_digest(objective, recordings)}
            for objective, found in zip(system["objectives"], examples, strict=True)
        ],
    }


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _sounds_digest(objective: Mapping[str, Any], recordings: Mapping[str, pa.Table]) -> str | None:
    """Of the audio that on-the-fly augmentation draws on."""
    if not (augment := objective["augment"]):
        return None
    sounds = hashlib.sha256()
    for name in filter(None, [augment["rooms"], *(kind["set"] for kind in augment["noises"])]):
        sounds.update(str(recordings[name].select(["channel", "start", "end"]).to_pydict()).encode())
        for path in tabular.codes(recordings[name]["path"])[1].to_pylist():
            with Path(path).open("rb") as file:
                sounds.update(hashlib.file_digest(file, "sha256").digest())
    return sounds.hexdigest()[:16]
