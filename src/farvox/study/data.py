"""What a study's corpora, sets and trial lists are made from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from farvox.sources.folder import audio_files
from farvox.sources.kinds import READERS
from farvox.study.catalogue import CatalogueCorpus

GENERATED = ("voices", "rooms", "noises")
RENDERED = ("augment", "rig", "join")
DERIVED = (*RENDERED, "cluster")
RECORDINGS_PER_SHARD = 10_000
MOST_SHARDS = 64
# The study's copy of a downloaded list: Snakemake must never delete or lock what studies share.
PROVIDED_LIST = "<results>/lists/{set}/{list}"


@dataclass(frozen=True)
class Data:
    """Corpora and sets share their names: wherever a set is asked for, a corpus will do."""

    corpora: Mapping[str, Any]
    sets: Mapping[str, Any]
    trials: Mapping[str, Any]
    _sizes: dict[str, int] = field(default_factory=dict)

    def __getitem__(self, name: str) -> dict[str, Any]:
        return self.sets[name] if name in self.sets else self.corpora[name]

    @property
    def names(self) -> list[str]:
        return [*self.corpora, *self.sets]

    def kind(self, name: str) -> str:
        if name in self.corpora:
            return next(kind for kind in (*READERS, *GENERATED, "catalogue") if kind in self[name])
        return next((kind for kind in DERIVED if self[name].get(kind) is not None), "selection")

    def of_kind(self, *kinds: str) -> list[str]:
        return [name for name in self.names if self.kind(name) in kinds]

    def catalogued(self, name: str) -> CatalogueCorpus:
        return CatalogueCorpus(name, self.corpora[name])

    @cached_property
    def downloads(self) -> dict[str, dict[str, Any]]:
        """The folder of each part that any corpus downloads, and where that part comes from."""
        corpora = [self.catalogued(name) for name in self.of_kind("catalogue")]
        return {folder: source for corpus in corpora for folder, source in corpus.downloads.items()}

    def parents(self, name: str) -> list[str]:
        return self[name].get("from", [])

    def sounds(self, name: str) -> list[str]:
        """The rooms and noises that a derived set draws on."""
        noises = self[name].get("rig", {}).get("noises")
        return [noises] if noises else sounds_of(self[name].get("augment"))

    def ancestors(self, names: Iterable[str]) -> set[str]:
        """The given sets, and all that they are drawn from."""
        return {found for name in names for found in (name, *self.ancestors(self.parents(name)))}

    def drops_labels(self, name: str) -> bool:
        return "labels" in self[name] or self.kind(name) == "cluster"

    def clustering_systems(self, names: Iterable[str]) -> list[str]:
        """The systems that must be trained before these sets exist."""
        return sorted(
            self[name]["cluster"]["system"] for name in self.ancestors(names) if "cluster" in self[name]
        )

    def stored(self, name: str) -> list[str]:
        """The sets whose archives hold this set's features and embeddings.

        A selection from other sets shares theirs, and so does a clustered set. Any other set has its own.
        """
        kind, parents = self.kind(name), self.parents(name)
        is_selection = kind == "selection" and not any(parent in self.corpora for parent in parents)
        if not is_selection and kind != "cluster":
            return [name]
        return list(dict.fromkeys(found for parent in parents for found in self.stored(parent)))

    def shards(self, name: str) -> int:
        return self[name].get("shards") or min(
            max(1, -(-self.size(name) // RECORDINGS_PER_SHARD)), MOST_SHARDS
        )

    def trial_sets(self, trials: str) -> list[str]:
        settings = self.trials[trials]
        return (
            settings["from"]
            if "file" in settings
            else [settings["generate"][side] for side in ("enrol", "test")]
        )

    def trial_files(self, trials: str) -> dict[str, str]:
        """The list, and any enrolment models. With `corpus`, their paths start from that corpus's root."""
        settings = self.trials[trials]
        names = {key: settings[key] for key in ("file", "models") if key in settings}
        return {
            key: self.list_on_disk(trials, name) or PROVIDED_LIST.format(set=settings["corpus"], list=name)
            for key, name in names.items()
        }

    def list_on_disk(self, trials: str, name: str) -> str | None:
        """Where one of a list's files should be. None if it must come from a download."""
        corpus = self.trials[trials].get("corpus")
        return name if corpus is None or Path(name).is_absolute() else self.catalogued(corpus).on_disk(name)

    def size(self, name: str) -> int:
        """At most how many recordings, as far as that shows before any job has run."""
        if name not in self._sizes:
            self._sizes[name] = self._count(name, self.kind(name))
        return self._sizes[name]

    def _count(self, name: str, kind: str) -> int:
        if name in self.sets:
            rig = self[name].get("rig")
            copies = rig["visits"] * 4 * (rig["positions"] or len(rig["distances"])) if rig else 1
            if augment := self[name].get("augment"):
                copies = len(augment["speeds"])
            return copies * sum(map(self.size, self.parents(name)))
        if kind == "catalogue":
            return self.catalogued(name).recordings
        settings = self[name][kind]
        if kind in GENERATED:
            return settings.get("count") or settings["speakers"] * settings["utterances"]
        if kind == "folder":
            return sum(1 for _ in audio_files(Path(settings)))
        lists = [Path(settings)] if kind == "sheet" else Path(settings).glob("utt2spk")
        return sum(path.read_bytes().count(b"\n") for path in lists)


def sounds_of(augment: Mapping[str, Any] | None) -> list[str]:
    if not augment:
        return []
    return list(dict.fromkeys(filter(None, [augment["rooms"], *(kind["set"] for kind in augment["noises"])])))
