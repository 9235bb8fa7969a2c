"""A small study whose earlier stages are written by hand, so that every figure in its report is known."""

import csv
import itertools
import json
import re
from pathlib import Path

import numpy as np
import pytest
import yaml
from matplotlib.figure import Figure

from farvox import tabular
from farvox.archives.writer import Writer
from farvox.data.recordings import from_rows
from farvox.data.score_files import write_scores
from farvox.data.trial_files import read_trials
from farvox.reporting.formats import write_table
from farvox.reporting.measures import measure_list
from farvox.reporting.page import page
from farvox.reporting.tables.breakdown import breakdown_table
from farvox.reporting.tables.comparison import comparison_table
from farvox.reporting.tables.data import data_table
from farvox.reporting.tables.results import results_table
from farvox.reporting.tables.stages import stages_table
from farvox.study import loading, report_page, report_tables
from farvox.study.files import Files
from farvox.study.report import Report

SPEAKERS = range(6)
ENROLMENTS = {"quiet": 2.0, "fan": 3.0}  # seconds by noise
TESTS = {"10": 1.0, "2": 1.5, "-1.5": 4.0}  # seconds by distance
SEPARATIONS = {"a.plda": 1, "a.cos": 2, "b.plda": 3, "b.cos": 0.5, "both": 2.5}
CONFIG = """
name: small
corpora: {talks: {sheet: talks.csv}}
trials:
  dev: {label: Dev, file: dev.txt, from: talks}
  eval: {label: Eval, file: eval.txt, from: talks}
frontends: {plain: {}}
systems:
  a: {label: A, frontend: plain, network: {architecture: resnet}, objectives: [{set: talks}]}
  b: {label: B, frontend: plain, network: {architecture: etdnn}, objectives: [{set: talks}]}
backends:
  plda: {label: PLDA, fit: talks}
  cos: {label: Cosine, fit: talks, scoring: cosine}
fusions:
  both: {label: Both, streams: [a.plda, b.cos, a.cos], fit: dev}
"""
HISTORY = "step,epoch,loss,accuracy,validation_loss,validation_accuracy\n1,0.5,4,0.1,{}\n2,1,2,0.6,{}\n"


def recordings():
    """Two enrolments a speaker, and three tests of two channels each."""
    for speaker in SPEAKERS:
        common = {"speaker": f"s{speaker}", "path": "talks.wav", "start": 0.0}
        for noise, seconds in ENROLMENTS.items():
            yield common | {"id": f"e{speaker}{noise}", "noise": noise, "end": seconds}
        for (distance, seconds), channel in itertools.product(TESTS.items(), "xy"):
            group = f"t{speaker}at{distance}"
            conditions = {"distance": distance, "noise": "quiet", "microphone": channel}
            yield common | conditions | {"id": group + channel, "group": group, "end": seconds}


def created(path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    return Path(path)


class SmallStudy:
    """`dev` has labels and `eval` has none. Speaker n's embeddings lie along axis n."""

    def __init__(self):
        self.recordings, self.scores = from_rows(recordings()), {}
        self.pairs = list(itertools.product(SPEAKERS, ENROLMENTS, SPEAKERS, TESTS))
        self.is_target = np.array([enrol == test for enrol, _, test, _ in self.pairs])
        lines = [f"e{enrol}{noise} t{test}at{distance}" for enrol, noise, test, distance in self.pairs]
        labelled = (f"{line} {int(target)}" for line, target in zip(lines, self.is_target, strict=True))
        Path("talks.csv").write_text("path\ntalks.wav\n")
        Path("dev.txt").write_text("\n".join(labelled))
        Path("eval.txt").write_text("\n".join(lines))
        self.files, rng = self.report().files, np.random.default_rng(0)
        tabular.write(created(self.files.table("talks")), self.recordings)
        for name, separation in SEPARATIONS.items():
            self.scores[name] = (rng.normal(size=len(lines)) + separation * self.is_target).astype(np.float32)
        for name in ("dev", "eval"):
            self.write_list(name)
        for system in "ab":
            self._write_embeddings(system, rng)
        created(self.files.history("a")).write_text(HISTORY.format("5,0.05", "3,0.4"))
        created(self.files.history("b")).write_text(HISTORY.format(",", ","))
        weights = {"weights": [0.25, -1.5, 3], "offset": -7}
        created(self.files.fusion("both", "default")).write_text(json.dumps(weights))

    def write_list(self, name):
        trials = read_trials(Path(f"{name}.txt"), self.recordings)
        trials.save(*map(created, self.files.trials(name)))
        for score, values in self.scores.items():
            write_scores(created(self.files.scores(name, score)), trials, values[: len(trials)])
        notes = {"cross_validated": name == "dev"}
        created(self.files.fusion_notes(name, "both")).write_text(json.dumps(notes))

    def _write_embeddings(self, system, rng):
        embedded = self.files.embedded(system, ["talks"])
        with Writer(created(embedded["archives"][0])) as writer:
            for row in tabular.rows(self.recordings):
                vector = 20 * np.eye(8)[int(row["speaker"][1:])] + rng.normal(size=8)
                writer.add(row["id"], row["id"], vector, seconds=row["end"])
            tabular.write(Path(embedded["shards"][0]), writer.index())

    @staticmethod
    def config(**sections):
        return yaml.safe_load(CONFIG) | sections

    def report(self, **sections):
        return Report(Files(loading.load(self.config(**sections), ["small.yaml"])))

    def build_table(self, report, name):
        """What the rules do for a table. Returns its CSV's rows."""
        kind = report.tables[name].kind
        settings = getattr(report_tables, kind)(report, name).settings
        if kind in ("results", "comparison"):
            for trials in settings["trials"]:
                is_shared = trials["metrics"] == report.metrics_file(trials["name"])
                job = report_tables.metrics(report, trials["name"], None if is_shared else name)
                created(trials["metrics"]).write_text(json.dumps(measure_list(job.settings)))
            table = results_table(settings) if kind == "results" else comparison_table(settings)
        else:
            table = data_table(settings) if kind == "data" else breakdown_table(settings, f"tables.{name}")
        write_table(table, {form: created(path) for form, path in report.table_files(name).items()})
        return list(csv.DictReader(self.text("csv", name).splitlines()))

    def table(self, entry, **sections):
        return self.build_table(self.report(tables={"one": entry}, **sections), "one")

    def page(self, **sections):
        """With blank figures."""
        report = self.report(**sections)
        for name in {"results", *(entry.name for entry in report.tables.shown)}:
            self.build_table(report, name)
        write_table(stages_table("Stages", []), report.table_files("stages"))
        for entry in report.figures.shown:
            Figure((1, 1)).savefig(created(report.figure_files(entry.name)["png"]))
        return page(report_page.page(report).settings)

    def figures_alone(self):
        """The lines of the table's Markdown, without intervals, underlines and warnings."""
        lines = re.sub(r"</?ins>|!", "", self.text("md")).splitlines()
        return [line for line in lines if not line.startswith("|  |")]

    def text(self, form, name="one"):
        return Path(f"results/small/tables/{name}.{form}").read_text(encoding="utf-8")


@pytest.fixture
def small(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return SmallStudy()
