"""Where jobs run and when they are retried. Scripts that only take notes stand in for the real ones."""

import re
import shutil

import pytest
import yaml

from gpu_stand_ins import pretend_gpus
from workflows import ROOT, copy_project, printed_by, snakemake

# Waits for a second job to start beside it, and for any third to show that it is not held back.
TAKES_NOTES = """
from job import outputs, wildcards
import os, time
from pathlib import Path

def note(event):
    with open("notes", "a") as notes:
        print(event, os.environ["CUDA_VISIBLE_DEVICES"], file=notes)

note("+")
for _ in range(600):
    if Path("notes").read_text().count("+") < 2:
        time.sleep(0.1)
time.sleep(1)
note("-")
for path in outputs:
    Path(path).touch()
"""
SYSTEM = {"frontend": "plain", "network": {"architecture": "etdnn"}, "objectives": [{"set": "voices"}]}
STUDY = {
    "corpora": {"voices": {"voices": {"speakers": 2, "utterances": 2}}},
    "frontends": {"plain": {}},
    "systems": dict.fromkeys("abc", SYSTEM),
}
SLURM = ("--profile", ROOT / "slurm")


@pytest.fixture
def project(tmp_path):
    copy_project(tmp_path)
    shutil.copy(tmp_path / "envs/torch.yaml", tmp_path / "envs/torch-cuda.yaml")
    (tmp_path / "config/config.yaml").write_text(yaml.safe_dump(STUDY | {"name": "x"}))
    return tmp_path


def gpus_by_rule(folder, *arguments):
    """Through `./run`, since only the launcher has the Slurm plugin."""
    plan = printed_by([ROOT / "run", *arguments, "--dry-run"], folder)
    jobs = re.findall(r"^(?:local)?rule (\w+):\n(?: .*\n)*? +resources: (.*)", plan, re.MULTILINE)
    return {
        (rule, int(found[1])) for rule, resources in jobs if (found := re.search(r"gpu=(\d+)", resources))
    }


def test_parallel_local_jobs_get_different_gpus_and_never_outnumber_them(project):
    (project / "workflow/scripts/train.py").write_text(TAKES_NOTES)
    variables = pretend_gpus(project, 3)
    allowed = variables["CUDA_VISIBLE_DEVICES"].split(",")[1:]
    variables["CUDA_VISIBLE_DEVICES"] = ",".join(allowed)
    models = [f"results/x/models/{system}/model.safetensors" for system in "abc"]
    printed = snakemake(project, *models, "--set-threads", "train=0", root=project, variables=variables)

    notes = [line.split() for line in (project / "notes").read_text().splitlines()]
    assert sorted(notes[:2]) == sorted(["+", name] for name in allowed)
    for name in allowed:
        assert re.fullmatch(r"(\+-)+", "".join(event for event, device in notes if device == name))
    assert len(notes) == 6
    assert "Waiting for" not in printed


@pytest.mark.parametrize(("error", "attempts"), [("InputError", 1), ("MemoryError", 2)])
def test_a_crash_is_retried_and_a_mistake_is_not(project, error, attempts):
    script = f"import job\nfrom farvox.errors import InputError\nraise {error}('no good')\n"
    (project / "workflow/scripts/generate_corpus.py").write_text(script)
    printed = snakemake(
        project, "results/x/data/voices.arrow", "--retries", "1", root=project, succeeds=False
    )
    assert printed.count("Error: no good") == attempts


def test_the_slurm_profile_asks_for_gpus_for_networks_alone_whatever_else_is_set(tmp_path):
    assert gpus_by_rule(tmp_path, *SLURM, "--config", "gpus=2") == {("train", 2), ("embed", 1)}


def test_a_study_that_chooses_the_cpu_keeps_it_on_slurm(tmp_path):
    (tmp_path / "cpu.yaml").write_text("device: cpu")
    assert gpus_by_rule(tmp_path, *SLURM, "--configfile", ROOT / "config/config.yaml", "cpu.yaml") == set()
