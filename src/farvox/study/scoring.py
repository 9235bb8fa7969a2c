"""What the jobs that fit back ends, score and fuse are given."""

from collections.abc import Iterable
from typing import Any

from farvox.study.files import Files
from farvox.study.plan import by_task, for_task, in_order

# The settings that each role of a set brings into play.
SETTINGS = {
    "fit": ("scoring", "lda", "iterations", "shrinkage"),
    "centre": (),
    "adapt": ("adaptation", "scales"),
    "interpolate": ("in_domain_weight", "iterations", "shrinkage"),
    "cohort": ("cohort_top",),
}

Inputs = dict[str, Any]
EmbeddedSet = tuple[str, list[str]]


class Scoring:
    def __init__(self, files: Files) -> None:
        self.files, self.study = files, files.study

    def backend(self, system: str, backend: str, task: str) -> str:
        return f"{self.files.results}/backends/{system}/{backend}.{task}.safetensors"

    def backend_settings(self, backend: str, task: str) -> dict[str, Any]:
        """Only those that this task's model depends on."""
        keys = [key for role in self.study.backend_sets(backend, task) for key in SETTINGS[role]]
        return in_order({key: self.study.backends[backend][key] for key in keys})

    def copies(self, backend: str, trials: str) -> list[str]:
        """The sets with copies of a list's enrolments."""
        by_tasks = by_task(self.study.backends[backend].get("enrol_copies"))
        return set_names(for_task(by_tasks, self.study.trials[trials]["task"]))

    def sets(self, system: str, names: Iterable[str]) -> list[EmbeddedSet]:
        return [self.files.embedded_set(system, name) for name in names]

    def score_inputs(self, system: str, backend: str, trials: str) -> Inputs:
        return self._embedded_trials(system, backend, trials, self.copies(backend, trials))

    def quality_inputs(self, fusion: str, trials: str) -> Inputs:
        return self._embedded_trials(*self.measuring(fusion), trials, copies=[])

    def quality(self, fusion: str, trials: str) -> str:
        return f"{self.files.results}/fusions/{fusion}/{trials}.quality.arrow"

    def measuring(self, fusion: str) -> tuple[str, str]:
        """The system and back end that a fusion's quality measures come from."""
        system, _, backend = self.study.fusions[fusion]["streams"][0].partition(".")
        return system, backend

    def scored(self, fusion: str, trials: str) -> Inputs:
        """All that a fusion reads of one list."""
        settings = self.study.fusions[fusion]
        return {
            "trials": self.files.trials(trials),
            "streams": [self.files.scores(trials, stream) for stream in settings["streams"]],
            "quality": [self.quality(fusion, trials)] if settings["quality"] else [],
        }

    def fusion_method(self, fusion: str) -> dict[str, Any]:
        settings = self.study.fusions[fusion]
        return {key: settings[key] for key in ("method", "hard_speakers") if key in settings}

    def fusion_inputs(self, fusion: str, trials: str) -> Inputs:
        task = self.study.fusion_task(fusion, trials) or "none"
        fitted = self.scored(fusion, self.study.fusion_trials(fusion, task))
        renamed = {f"fit_{name}": paths for name, paths in fitted.items()}
        return {"fusion": self.files.fusion(fusion, task), **self.scored(fusion, trials), **renamed}

    def _embedded_trials(self, system: str, backend: str, trials: str, copies: list[str]) -> Inputs:
        embedded = self.files.embedded(system, self.study.data.trial_sets(trials) + copies)
        model = self.backend(system, backend, self.study.backend_task(backend, trials) or "none")
        return {**embedded, "backend": model, "trials": self.files.trials(trials)}


def set_names(setting: str | list[str] | None) -> list[str]:
    return [setting] if isinstance(setting, str) else setting or []
