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
    def layout(self) -> str:
        return self.entry["layout"]

    @property
    def root(self) -> str | None:
        return self.settings.get("root")

    @property
    def parts(self) -> list[str]:
        return self.settings.get("parts") or list(self.entry.get("parts", {}))

    @property
    def downloads(self) -> dict[str, dict[str, Any]]:
        """The folder of each part to download, and where that part comes from."""
        return {} if self.root else {self._folder(part): self._source(part) for part in self.parts}

    @property
    def folders(self) -> list[str]:
        return [self.root] if self.root else list(self.downloads)

    @property
    def recordings(self) -> int:
        by_part = [self.entry.get("parts", {}).get(part, {}).get("recordings", 0) for part in self.parts]
        return sum(by_part) or self.entry.get("recordings", 1)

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

    def _folder(self, part: str) -> str:
        """An archive with a checksum of the study's own is kept apart from the one that others expect."""
        listed = self.entry["parts"][part].get("md5")
        md5 = self.settings.get("checksums", {}).get(part, listed)
        return f"{DOWNLOADS}/{self.key}/{part}" if md5 == listed else f"{DOWNLOADS}/{self.key}/{md5}/{part}"

    def _source(self, part: str) -> dict[str, Any]:
        listed, checksums = self.entry["parts"][part], self.settings.get("checksums", {})
        mirror = self.settings.get("mirror")
        places = [mirror] if mirror else [f"{site}/{self.entry['folder']}" for site in self.entry["sites"]]
        return {
            "file": listed["file"],
            "urls": [f"{place.rstrip('/')}/{listed['file']}" for place in places],
            "md5": checksums.get(part, listed.get("md5")),
            "size": None if part in checksums else listed.get("bytes"),
            "licence": f"{self.entry['title']}: {self.entry['licence']}",
        }
