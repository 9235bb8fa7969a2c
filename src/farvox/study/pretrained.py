"""Systems that begin as a WeSpeaker checkpoint: a folder, or `hf://owner/name[@revision]`."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

FILES = ("config.yaml", "avg_model.pt", "avg_model")
HUB = re.compile(r"hf://(?P<repository>\w[\w.-]*/\w[\w.-]*)(@(?P<revision>\S+))?")
# The front end that such a system gets if it names none. A checkpoint's config gives only part of this.
FRONTEND_NAME = "wespeaker"
FRONTEND = {
    "bins": 80,
    "taper": "hamming",
    "pitch": False,
    "level": None,
    "vad": None,
    "normalise": "mean",
    "window": None,
}


def on_hub(checkpoint: str) -> dict[str, str | None] | None:
    """The repository and revision, unless the checkpoint is a folder."""
    return match.groupdict() if (match := HUB.fullmatch(checkpoint)) else None


def local_files(checkpoint: str) -> list[str]:
    return [str(path) for name in FILES if (path := Path(checkpoint, name)).is_file()]


def faults(checkpoint: str, frontend: Mapping[str, Any]) -> Iterator[str]:
    """Those that show without reading the checkpoint, which decides `bins`."""
    if not (on_hub(checkpoint) or Path(checkpoint, "config.yaml").is_file()):
        yield f"'{checkpoint}' is neither a folder with a config.yaml nor of the form hf://owner/name"
    needed = {name: value for name, value in FRONTEND.items() if name != "bins"} | {"archives": None}
    if differing := [name for name, value in needed.items() if frontend.get(name) != value]:
        yield (
            f"the front end differs from WeSpeaker's in {', '.join(differing)}. "
            "Leave `frontend` out to get WeSpeaker's"
        )
