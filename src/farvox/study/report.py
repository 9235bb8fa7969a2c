"""A study's tables and figures: which there are, where they lie, and the score files that they read."""

from dataclasses import dataclass
from typing import Any

from farvox.study.files import Files
from farvox.study.report_entries import Entries, Entry
from farvox.study.usage import STAGES


@dataclass(frozen=True)
class Job:
    """What a rule reads, and all that its script is told."""

    inputs: list[str]
    settings: dict[str, Any]


class Report:
    def __init__(self, files: Files) -> None:
        self.files, self.study = files, files.study
        self.tables, self.figures = Entries.tables(self.study), Entries.figures(self.study)
        self.stages = Entry(STAGES, STAGES, "Time and memory by stage", {})
        self.page = f"{files.results}/report.html"

    @property
    def targets(self) -> list[str]:
        """The page with its tables and figures, so that any of them is remade if deleted."""
        return [self.page, *self.table_files(STAGES).values(), *self.findings]

    @property
    def findings(self) -> list[str]:
        """All tables and figures but the table of stages, which waits for them."""
        tables = map(self.table_files, ["results", *(entry.name for entry in self.tables.shown)])
        figures = (self.figure_files(entry.name) for entry in self.figures.shown)
        return [path for forms in [*tables, *figures] for path in forms.values()]

    def table_files(self, name: str) -> dict[str, str]:
        forms = {form: f"{self.files.results}/tables/{name}.{form}" for form in ("md", "csv", "tex")}
        return forms | {"json": f"{self.files.results}/report/{name}.json"}

    def figure_files(self, name: str) -> dict[str, str]:
        return {form: f"{self.files.results}/figures/{name}.{form}" for form in ("png", "pdf")}

    def metrics_file(self, trials: str, table: str | None = None) -> str:
        """Of all a list's score files, or of those that one table shows."""
        return f"{self.files.results}/metrics/{f'{table}/' if table else ''}{trials}.json"

    def named(self, section: str, name: str) -> dict[str, Any]:
        return {"name": name, "label": self.study.label(section, name)}

    def score(self, trials: str, name: str) -> dict[str, Any]:
        """A score file. `owner` is its system or fusion, and only a fusion has `notes`."""
        owner, _, backend = name.partition(".")
        label = self.study.label("systems" if backend else "fusions", owner)
        return {
            "name": name,
            "label": f"{label}, {self.study.label('backends', backend)}" if backend else label,
            "owner": owner,
            "backend": backend,
            "file": self.files.scores(trials, name),
            "notes": None if backend else self.files.fusion_notes(trials, name),
        }

    def scored(self, trials: str, names: list[str]) -> Job:
        """A trial list with some of its score files."""
        scores = [self.score(trials, name) for name in names]
        paths = [score[key] for score in scores for key in ("file", "notes") if score[key]]
        lists = self.files.trials(trials)
        settings = {"files": lists, "scores": scores, "p_target": self.study.config["p_target"]}
        return Job(lists + paths, self.named("trials", trials) | settings)
