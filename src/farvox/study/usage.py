"""What jobs were measured to use."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from farvox.study.files import Files

# The name of the table that shows it.
STAGES = "stages"
BY_SYSTEM = ("train", "embed")


class Usage:
    def __init__(self, files: Files) -> None:
        self.files = files

    def file(self, name: str) -> str:
        """A rule's `benchmark`, named like its log."""
        return f"{self.files.results}/benchmarks/{name}.tsv"

    def by_stage(self, rules: Iterable[Any], jobs: Iterable[Any]) -> list[dict[str, Any]]:
        """The benchmarks of Snakemake's jobs, in the rules' order. A stage is a rule file."""
        order = {rule.name: place for place, rule in enumerate(rules)}
        found: dict[tuple[str, str], list[str]] = {}
        measured = (job for job in jobs if job.benchmark)
        for job in sorted(measured, key=lambda job: (order[job.rule.name], str(job.benchmark))):
            stage = Path(job.rule.snakefile).stem
            system = job.wildcards.system if stage in BY_SYSTEM else ""
            found.setdefault((stage, system), []).append(str(job.benchmark))
        return [self._stage(stage, system) | {"files": paths} for (stage, system), paths in found.items()]

    def _stage(self, stage: str, system: str) -> dict[str, Any]:
        label = self.files.study.label("systems", system) if system else ""
        return {"stage": stage, "system": system, "label": label}
