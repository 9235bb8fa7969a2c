"""Where a catalogue corpus comes from: a folder on disk, or parts to download."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from farvox.errors import InputError, suggestion
from farvox.study import ROOT

DOWNLOADS = "resources/downloads"


@cache
def catalogue() -> dict[str, Any]:
    return yaml.load((ROOT / "resources/corpora.yaml").read_text(), yaml.CSafeLoader)


@dataclass(frozen=True)
class CatalogueCorpus:
    name: str  # in the study
    settings: Mapping[str, Any]

    @property
    def key(self) -> str:
        return self.settings["catalogue"]

    @property
    def entry(self) -> Mapping[str, Any]:
        return catalogue()[self.key]

    @property
    def root(self) -> str | None:
        return self.settings.get("root")

    @property
    def parts(self) -> list[str]:
        return self.settings.get("parts") or list(self.entry.get("parts", {}))

    @property
    def downloaded_folders(self) -> list[str]:
        return [] if self.root else [f"{DOWNLOADS}/{self.key}/{part}" for part in self.parts]

    @property
    def recordings(self) -> int:
        by_part = [self.entry.get("parts", {}).get(part, {}).get("recordings", 0) for part in self.parts]
        return sum(by_part) or self.entry.get("recordings", 1)

    def source(self, part: str) -> dict[str, Any]:
        """The arguments of a part's download."""
        listed, checksums = self.entry["parts"][part], self.settings.get("checksums", {})
        mirror = self.settings.get("mirror")
        return {
            "urls": [f"{mirror.rstrip('/')}/{listed['file']}"] if mirror else listed["urls"],
            "md5": checksums.get(part, listed.get("md5")),
            "size": None if part in checksums else listed.get("bytes"),
            "licence": f"{self.entry['title']}: {self.entry['licence']}",
        }

    def check(self) -> None:
        place = f"corpora.{self.name}"
        if self.key not in catalogue():
            raise InputError(
                f"{place}: '{self.key}' is not in the catalogue. {suggestion(self.key, catalogue())}"
            )
        known = self.entry.get("parts", {})
        for part in [*self.parts, *self.settings.get("checksums", {})] if known else ():
            if part not in known:
                raise InputError(f"{place}: {self.key} has no part '{part}'. {suggestion(part, known)}")
        if self.root and not Path(self.root).is_dir():
            raise InputError(f"{place}.root: {self.root} is not a folder")
        if not self.root and not known:
            raise InputError(
                f"{place}: {self.entry['title']} cannot be downloaded. {self.entry['obtain']} "
                f"Then set {place}.root to its folder."
            )
