"""The entries of `tables` and `figures`, with those that every study has."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from farvox.study.plan import Study, in_order
from farvox.study.report_rows import shown_scores, unadapted
from farvox.study.schema import validated

# By kind, for an entry without a caption of its own.
CAPTIONS = {
    "results": "Results",
    "breakdown": "Results by condition",
    "comparison": "Paired comparisons",
    "architecture": "Networks",
    "data": "Data",
    "det": "Detection error trade-off",
    "bayes_error": "Normalised Bayes error",
    "distributions": "Score distributions",
    "training": "Training curves",
    "tsne": "t-SNE of embeddings",
    "fusion": "Score fusion",
}


@dataclass(frozen=True)
class Entry:
    name: str
    kind: str
    caption: str
    settings: dict[str, Any]

    @classmethod
    def of(cls, name: str, entry: Mapping[str, Any]) -> Self:
        kind = next(kind for kind in CAPTIONS if kind in entry)
        return cls(name, kind, entry.get("caption", CAPTIONS[kind]), in_order(entry[kind]))


class Entries:
    def __init__(self, study: Study, section: str, built_in: list[str]) -> None:
        """A built-in entry is named after its kind. The page shows it if the study's own do not stand in."""
        defaults = validated({section: {kind: {kind: {}} for kind in built_in}}, section)[section]
        self.own = [Entry.of(name, entry) for name, entry in study.config[section].items()]
        added = [Entry.of(name, defaults[name]) for name in built_in if name not in study.config[section]]
        self.shown = self.own + [entry for entry in added if not self._is_replaced(study, entry.kind)]
        self._by_name = {entry.name: entry for entry in self.own + added}

    @classmethod
    def tables(cls, study: Study) -> Self:
        return cls(study, "tables", ["results"])

    @classmethod
    def figures(cls, study: Study) -> Self:
        has_data = {"det": study.trials, "training": trained_systems(study)}
        return cls(study, "figures", [kind for kind, data in has_data.items() if data])

    def __getitem__(self, name: str) -> Entry:
        return self._by_name[name]

    def of_kind(self, *kinds: str) -> list[str]:
        return [name for name, entry in self._by_name.items() if entry.kind in kinds]

    def _is_replaced(self, study: Study, kind: str) -> bool:
        """By any entry of its kind, unless that would leave an adapted result off the page."""
        own = [entry for entry in self.own if entry.kind == kind]
        for trials in study.trials if kind == "results" else ():
            shown = {name for entry in own for name in shown_scores(study, entry.settings, trials)}
            if any(unadapted(study, name.partition(".")[0]) for name in set(study.scores(trials)) - shown):
                return False
        return bool(own)


def trained_systems(study: Study) -> list[str]:
    return [name for name in study.systems if study.trained_sets(name)]
