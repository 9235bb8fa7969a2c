"""Where a catalogue corpus comes from: a folder on disk, or parts and trial lists to download."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from farvox.data.layouts.walk import beside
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
        return {} if self.root else {self._place(part): self._source(part) for part in self.parts}

    @property
    def folders(self) -> list[str]:
        return [self.root] if self.root else list(self.downloads)

    @property
    def recordings(self) -> int:
        by_part = [self.entry.get("parts", {}).get(part, {}).get("recordings", 0) for part in self.parts]
        return sum(by_part) or self.entry.get("recordings", 1)

    @property
    def lists(self) -> Mapping[str, Any]:
        return self.entry.get("lists", {})

    def on_disk(self, file: str) -> str | None:
        """Where a file should be in the user's copy. None if it must come from a download."""
        if not self.root:
            return None
        path = Path(self.root, file)
        if path.exists() or file not in self.lists:
            return str(path)
        if near := beside(Path(self.root), file):
            return str(near[0])
        return None if self.list_source(file) else str(path)

    def holders(self, file: str) -> list[str]:
        """The folder of the part that holds this list, if one does."""
        return [self._place(self.lists[file]["part"])] if "part" in self.lists[file] else []

    def list_path(self, file: str) -> str:
        holders = self.holders(file)
        return f"{holders[0]}/{self.lists[file]['path']}" if holders else self._place(file)

    def list_source(self, file: str) -> dict[str, Any] | None:
        """Where a list comes from, unless a part holds it."""
        return None if self.holders(file) else self._source(file)

    def check(self) -> None:
        place = f"corpora.{self.name}"
        if self.key not in catalogue():
            raise InputError(
                f"{place}: '{self.key}' is not in the catalogue. {suggestion(self.key, catalogue())}"
            )
        known = self.entry.get("parts", {})
        for part in self.parts if known else ():
            if part not in known:
                raise InputError(f"{place}: {self.key} has no part '{part}'. {suggestion(part, known)}")
        for name in self.settings.get("checksums", {}):
            if name not in self._fetched:
                hint = suggestion(name, self._fetched)
                raise InputError(f"{place}.checksums: {self.key} has no part or list '{name}'. {hint}")
        if self.root and not Path(self.root).is_dir():
            raise InputError(f"{place}.root: {self.root} is not a folder")
        if not self.root and not known:
            raise InputError(
                f"{place}: {self.entry['title']} cannot be downloaded. {self.entry['obtain']} "
                f"Then set {place}.root to its folder."
            )

    @property
    def _fetched(self) -> dict[str, Any]:
        """The parts and lists that are a file on the publisher's site."""
        lists = {name: listed for name, listed in self.lists.items() if "file" in listed}
        return self.entry.get("parts", {}) | lists

    def _place(self, part: str) -> str:
        """A file with a checksum of the study's own is kept apart from the one that others expect."""
        listed = self._fetched[part].get("md5")
        md5 = self.settings.get("checksums", {}).get(part, listed)
        return f"{DOWNLOADS}/{self.key}/{part}" if md5 == listed else f"{DOWNLOADS}/{self.key}/{md5}/{part}"

    def _source(self, part: str) -> dict[str, Any]:
        listed, checksums = self._fetched[part], self.settings.get("checksums", {})
        mirror = self.settings.get("mirror")
        places = [mirror] if mirror else [f"{site}/{self.entry['folder']}" for site in self.entry["sites"]]
        return {
            "file": listed["file"],
            "urls": [f"{place.rstrip('/')}/{listed['file']}" for place in places],
            "md5": checksums.get(part, listed.get("md5")),
            "size": None if part in checksums else listed.get("bytes"),
            "licence": f"{self.entry['title']}: {self.entry['licence']}",
        }
