"""Files from a Hugging Face repository. The library's own variables choose the endpoint, token and cache."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError

from farvox.errors import InputError


def download(repository: str, revision: str | None, names: Sequence[str], folder: Path) -> None:
    """Copies those of `names` that the repository has."""
    try:
        cached = Path(
            huggingface_hub.snapshot_download(repository, revision=revision, allow_patterns=[*names])
        )
    except (HfHubHTTPError, LocalEntryNotFoundError) as error:
        raise InputError(f"{repository}: cannot be downloaded from Hugging Face. {error}") from error
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        if (cached / name).exists():
            shutil.copyfile(cached / name, folder / name)
