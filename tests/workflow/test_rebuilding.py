"""What a change makes stale, in a copy of the project with a small study on a user's sheet."""

import csv
import shutil
from contextlib import contextmanager

import numpy as np
import pytest
import soundfile
import yaml

from farvox.simulate.voices import generate_voices
from workflows import copy_project, snakemake, stale, table

SYSTEM = {
    "frontend": "plain",
    "network": {"architecture": "etdnn", "width": 0.03125},
    "objectives": [{"set": "train"}],
    "training": {"steps": 5, "crop": [50, 50]},
}
STUDY = {
    "corpora": {"mine": {"sheet": "my 数据/sheet.csv"}},
    "sets": {split: {"from": "mine", "where": {"split": split}} for split in ("train", "test")},
    "trials": {"pairs": {"generate": {"enrol": "test", "test": "test"}}},
    "frontends": {"plain": {"pitch": False}},
    "systems": {"net": SYSTEM},
    "backends": {"plda": {"fit": "train", "lda": 4}, "cosine": {"fit": "train", "scoring": "cosine"}},
}
SCORES = "results/mine/scores/pairs/net.plda.txt"
MODEL = "models/net/model.safetensors"


class Project:
    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments, **options):
        return snakemake(self.folder, *arguments, "--configfile", "mine.yaml", root=self.folder, **options)

    def stale(self):
        """Without the tables and figures, which follow nearly everything."""
        found = stale(self.folder, "--configfile", "mine.yaml", root=self.folder)
        return {name for name in found if not name.startswith(("tables/", "figures/", "metrics/", "report"))}

    @contextmanager
    def edited(self, name, old, new):
        path = self.folder / name
        original = path.read_text()
        assert old in original
        path.write_text(original.replace(old, new, 1))
        try:
            yield
        finally:
            path.write_text(original)

    def scores(self):
        return np.loadtxt(self.folder / SCORES, usecols=2)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a project")
    copy_project(folder)
    (folder / "my 数据").mkdir()
    with (folder / "my 数据/sheet.csv").open("w", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(["path", "speaker", "split"])
        for number, (row, samples) in enumerate(generate_voices("voices", 0, speakers=9, utterances=4)):
            soundfile.write(folder / f"my 数据/{number}.wav", samples, 16_000)
            sheet.writerow([f"{number}.wav", row["speaker"], "train" if number < 24 else "test"])
    (folder / "mine.yaml").write_text(yaml.safe_dump(STUDY))
    project = Project(folder)
    project.run()
    return project


def test_a_second_run_does_nothing(project):
    assert "Nothing to be done" in project.run()


def test_the_report_gives_each_stages_time_and_memory(project):
    rows = {(row["stage"], row["system"]): row for row in table(project.folder / "results/mine", "stages")}
    assert {("features", ""), ("train", "net"), ("embed", "net"), ("figures", "")} <= set(rows)
    assert rows["backend", ""]["jobs"] == "4"
    assert 100 < int(rows["train", "net"]["peak_mb"]) < 2000
    assert "train, net" in (project.folder / "results/mine/report.html").read_text()


def test_deleted_benchmarks_make_nothing_stale(project):
    shutil.rmtree(project.folder / "results/mine/benchmarks")
    assert "Nothing to be done" in project.run("--dry-run")


def test_nothing_of_the_demo_is_merged_into_a_study(project):
    assert [path.name for path in (project.folder / "results").iterdir()] == ["mine"]
    assert [path.name for path in (project.folder / "results/mine/models").iterdir()] == ["net"]
    assert "generated" not in (project.folder / "results/mine/report.html").read_text().partition("<h2")[0]


def test_a_plda_setting_rebuilds_only_what_follows_plda(project):
    with project.edited("mine.yaml", "lda: 4", "lda: 3"):
        assert project.stale() == {"backends/net/plda.default.safetensors", "scores/pairs/net.plda.txt"}


def test_an_added_system_builds_only_itself(project):
    with project.edited("mine.yaml", "systems:\n", f"systems:\n  added: {SYSTEM}\n"):
        found = project.stale()
    assert {"models/added/model.safetensors", "scores/pairs/added.plda.txt"} <= found
    assert [name for name in found if "added" not in name] == []


def test_comments_and_touched_files_rebuild_nothing(project):
    with (
        project.edited("src/farvox/features/filterbank.py", '"""', '"""Reworded. '),
        project.edited("workflow/scripts/train.py", "import torch\n", "import torch  # a remark\n"),
    ):
        assert "Nothing to be done" in project.run("--dry-run")


def test_an_edited_function_rebuilds_only_its_dependants(project):
    with project.edited("src/farvox/backend/scoring.py", "    return scores\n", "    return +scores\n"):
        assert project.stale() == {"scores/pairs/net.plda.txt", "scores/pairs/net.cosine.txt"}


def test_a_speaker_of_the_trials_is_refused_before_training(project):
    with project.edited("mine.yaml", "split: train", "split: [train, test]"):
        printed = project.run("--config", "name=leaky", succeeds=False)
    assert "set 'train' and trials 'pairs' share speakers" in printed
    assert not list((project.folder / "results/leaky").glob("**/*.safetensors"))
    shutil.rmtree(project.folder / "results/leaky")


def test_scores_do_not_depend_on_the_number_of_shards(project):
    with project.edited("mine.yaml", "  test:\n    from:", "  test:\n    shards: 3\n    from:"):
        before = project.scores()
        project.run(SCORES)
        assert (project.folder / "results/mine/embeddings/net/test/2.ark").exists()
        np.testing.assert_array_equal(project.scores(), before)
    project.run(SCORES)


def test_scores_follow_embeddings_that_were_rebuilt_alone(project):
    before, scp = project.scores(), "results/mine/embeddings/net/test.scp"
    with project.edited("src/farvox/embedding.py", "name, name, mean,", "name, name, mean**2,"):
        project.run(scp)
        project.run(SCORES)
        assert not np.allclose(project.scores(), before)
    project.run(SCORES)
    np.testing.assert_array_equal(project.scores(), before)


def test_a_replaced_recording_rebuilds_what_used_it(project):
    before = project.scores()
    shutil.copy(project.folder / "my 数据/24.wav", project.folder / "my 数据/35.wav")
    printed = project.run(SCORES)
    assert 0 < (project.scores() != before).sum() <= 11
    assert "Step " not in printed
