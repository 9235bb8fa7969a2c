"""A study: what each system, back end and fusion needs, and which score files there are."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from farvox.study.data import Data, sounds_of

BY_TASK = ("fit", "centre", "adapt", "interpolate", "cohort")


class Study:
    def __init__(self, config: Mapping[str, Any]) -> None:
        """`config` has been validated."""
        self.config = config
        self.name: str = config["name"]
        self.seed: int = config["seed"]
        self.data = Data(config["corpora"], config["sets"], config["trials"])
        self.trials, self.frontends, self.systems = config["trials"], config["frontends"], config["systems"]
        self.backends, self.fusions = config["backends"], config["fusions"]
        self.tables, self.figures = config["tables"], config["figures"]

    def frontend(self, name: str) -> dict[str, Any]:
        """The settings that decide the features."""
        return {"imported_as": name} if "archives" in self.frontends[name] else in_order(self.frontends[name])

    def system(self, name: str) -> dict[str, Any]:
        """The settings that decide the weights."""
        system = self.systems[name]
        settings = {"network": system.get("network"), "objectives": system.get("objectives", [])}
        return in_order(
            settings | {"training": system["training"], "frontend": self.frontend(system["frontend"])}
        )

    def trained_sets(self, system: str) -> list[str]:
        return list(
            dict.fromkeys(objective["set"] for objective in self.systems[system].get("objectives", []))
        )

    def training_sounds(self, system: str) -> list[str]:
        objectives = self.systems[system].get("objectives", [])
        return list(
            dict.fromkeys(name for objective in objectives for name in sounds_of(objective["augment"]))
        )

    def backend_sets(self, backend: str, task: str) -> dict[str, str]:
        """The set for each role, such as `fit` or `adapt`, that the back end has in this task."""
        chosen = {role: for_task(by_task(self.backends[backend].get(role)), task) for role in BY_TASK}
        return {role: name for role, name in chosen.items() if name}

    def backend_task(self, backend: str, trials: str) -> str | None:
        """Which of a back end's models scores a list, if it has data for that list's task."""
        return _variant(
            [by_task(self.backends[backend].get(role)) for role in BY_TASK], self.trials[trials]["task"]
        )

    def fusion_task(self, fusion: str, trials: str) -> str | None:
        streams = self.fusions[fusion]["streams"]
        if not all(self.backend_task(stream.partition(".")[2], trials) for stream in streams):
            return None
        return _variant([by_task(self.fusions[fusion]["fit"])], self.trials[trials]["task"])

    def fusion_trials(self, fusion: str, task: str) -> str:
        return by_task(self.fusions[fusion]["fit"])[task]

    def fusion_prior(self, fusion: str) -> float:
        return self.fusions[fusion].get("p_target", self.config["p_target"])

    def scores(self, trials: str) -> list[str]:
        """The names of a list's score files: `system.backend` and `fusion`."""
        backends = [backend for backend in self.backends if self.backend_task(backend, trials)]
        streams = [f"{system}.{backend}" for system in self.systems for backend in backends]
        return streams + [fusion for fusion in self.fusions if self.fusion_task(fusion, trials)]

    def label(self, section: str, name: str) -> str:
        return self.config[section][name].get("label", name)

    @cached_property
    def learned_sets(self) -> list[str]:
        """Every set that a network or a back end learns from."""
        trained = [name for system in self.systems for name in self.trained_sets(system)]
        fitted = [
            name
            for backend in self.backends.values()
            for role in BY_TASK
            for name in filter(None, by_task(backend.get(role)).values())
        ]
        return sorted({*trained, *fitted})

    @cached_property
    def checked_sets(self) -> dict[str, list[str]]:
        """For each set that is checked for leaks, the corpora that hold any labels that it has dropped.

        A clustered set exists only after training, so what it is drawn from is checked in its place.
        """
        data, checked = self.data, {}
        waiting = list(self.learned_sets)
        while waiting:
            name = waiting.pop()
            if not data.clustering_systems([name]):
                lineage = data.ancestors([name])
                checked[name] = (
                    sorted(lineage & set(data.corpora)) if any(map(data.drops_labels, lineage)) else []
                )
            else:
                waiting += data.parents(name)
        return dict(sorted(checked.items()))

    @cached_property
    def tested_sets(self) -> list[str]:
        return sorted({name for trials in self.trials for name in self.data.trial_sets(trials)})

    @cached_property
    def speaker_corpora(self) -> list[str]:
        """The corpora that anything learns from or is tested on."""
        return sorted(self.data.ancestors(self.learned_sets + self.tested_sets) & set(self.data.corpora))

    @cached_property
    def aliased_sets(self) -> set[str]:
        """The sets that the alias file is applied to: those that only lead to learning."""
        if not self.config["aliases"]:
            return set()
        tested = self.data.ancestors(self.tested_sets)
        return self.data.ancestors(self.learned_sets) - tested - set(self.data.corpora)


def by_task(setting: Any) -> Mapping[str, Any]:
    return {"default": setting} if isinstance(setting, str | list) else setting or {}


def for_task(choices: Mapping[str, Any], task: str) -> Any:
    return choices.get(task, choices.get("default"))


def in_order(settings: Any) -> Any:
    """With sorted keys, so that reordering a study's lines makes nothing stale."""
    if isinstance(settings, Mapping):
        return {key: in_order(settings[key]) for key in sorted(settings)}
    return [in_order(item) for item in settings] if isinstance(settings, list) else settings


def _variant(choices: list[Mapping[str, str]], task: str) -> str | None:
    if any(sets and task not in sets and "default" not in sets for sets in choices):
        return None
    return task if any(task in sets for sets in choices) else "default"
