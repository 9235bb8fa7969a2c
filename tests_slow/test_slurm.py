"""`./run --profile slurm` on a real Slurm, whose node has no network and two GPUs that are only names."""

import os
import shutil

import psutil
import pytest
import yaml

from tests_slow import one_node
from tests_slow.watching import Running, assert_same_scores_and_weights, checkpoints, wait_for
from workflows import ROOT, copy_project, printed_by

# Without accounting, only squeue knows how a job ended. The rest shortens the waits.
SITE = ["--slurm-status-command", "squeue", "--jobs", "2"]
SITE += ["--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2"]
TINY_STUDY = {
    "name": "tiny",
    "gpus": 2,
    "corpora": {"voices": {"voices": {"speakers": 4, "utterances": 4}}, "noises": {"noises": {"count": 1}}},
    "frontends": {"plain": {"pitch": False}},
    "systems": {
        "net": {
            "frontend": "plain",
            "network": {"architecture": "etdnn", "width": 0.03125},
            "objectives": [{"set": "voices"}],
            "training": {"steps": 2, "crop": [50, 50]},
        }
    },
}
WAITS_FOR_ITS_FILE = """
from job import outputs, wildcards
import os, time
for path in outputs:
    open(path, "w").close()
while not os.path.exists(wildcards.set):
    time.sleep(0.1)
"""
NOTES_ITS_START = """
import job, os
print(os.environ["CUDA_VISIBLE_DEVICES"], file=open("starts", "a"), flush=True)
"""


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    if os.geteuid() or not shutil.which("apt-get"):
        pytest.skip("starting Slurm needs root and Debian's packages")
    # Even the submit host has no network here.
    printed_by([ROOT / "run", "--conda-create-envs-only"], tmp_path_factory.mktemp("installing"))
    with one_node.started(tmp_path_factory.mktemp("slurm")) as node:
        yield node


@pytest.fixture
def project(tmp_path):
    """A copy with a tiny study. CPU torch stands in for the CUDA build, and finds no GPU either."""
    copy_project(tmp_path)
    shutil.copy(tmp_path / "envs/torch.yaml", tmp_path / "envs/torch-cuda.yaml")
    (tmp_path / "config/config.yaml").write_text(yaml.safe_dump(TINY_STUDY))
    return tmp_path


def on_slurm(node, folder, log, *arguments):
    command = node.inside(folder, ROOT / "run", *arguments, "--profile", ROOT / "slurm", *SITE)
    return Running(folder, folder / log, command)


def training_midway(node, run, folder, spared):
    """A running training job that has saved a checkpoint, of a system that is not among `spared`."""
    results = folder / "results/demo"

    def systems():
        return {path.parts[-3] for path in checkpoints(results)} - {job.wildcards for job in spared}

    system = run.until(systems).pop()
    return [job for job in node.jobs(folder) if (job.rule, job.wildcards) == ("train", system)][-1]


@pytest.fixture(scope="module")
def demo(node, tmp_path_factory):
    """The demo on CPUs, with a mishap for three of its training jobs."""
    folder, struck = tmp_path_factory.mktemp("demo"), {}
    with on_slurm(node, folder, "run.log", "--config", "device=cpu") as run:
        struck["cancelled"] = job = training_midway(node, run, folder, [])
        node.ask("scancel", job.id)

        struck["requeued"] = job = training_midway(node, run, folder, struck.values())
        node.ask("scontrol", "requeue", job.id)

        # Halted, so that it is still there when its limit comes.
        struck["timed out"] = job = training_midway(node, run, folder, struck.values())
        node.ask("scancel", "--signal=STOP", job.id)
        node.ask("scontrol", "update", f"JobId={job.id}", "TimeLimit=1")

        run.finish()
    return folder, struck


def attempts(node, folder, job):
    return [
        other for other in node.jobs(folder) if (other.rule, other.wildcards) == (job.rule, job.wildcards)
    ]


def test_the_demo_ends_with_the_scores_and_weights_of_a_local_run(demo, uninterrupted):
    folder, _ = demo
    assert_same_scores_and_weights(folder / "results/demo", uninterrupted.results)


@pytest.mark.parametrize(
    ("mishap", "states"),
    [
        ("cancelled", ["CANCELLED", "COMPLETED"]),
        ("timed out", ["TIMEOUT", "COMPLETED"]),
        ("requeued", ["COMPLETED"]),
    ],
)
def test_a_training_job_that_is_stopped_midway_runs_again_and_resumes(node, demo, mishap, states):
    folder, struck = demo
    jobs = attempts(node, folder, struck[mishap])
    assert [job.state for job in jobs] == states
    assert jobs[-1].restarts == (mishap == "requeued")
    assert "Resuming after step" in (folder / f"results/demo/logs/models/{jobs[0].wildcards}.log").read_text()


def test_small_jobs_stay_on_the_submit_host_and_none_asks_for_a_gpu_on_the_cpu(node, demo):
    jobs = node.jobs(demo[0])
    assert {job.rule for job in jobs} == {"generate_corpus", "augment", "rig", "features", "train", "embed"}
    assert {job.gpus for job in jobs} == {0}


def test_the_jobs_of_a_killed_run_are_cancelled_or_if_finished_not_trusted(node, project):
    (project / "workflow/scripts/generate_corpus.py").write_text(WAITS_FOR_ITS_FILE)
    targets = [f"results/tiny/data/{name}.arrow" for name in ("voices", "noises")]
    arguments = [*targets, "--snakefile", project / "Snakefile"]

    def states():
        return sorted((job.wildcards, job.state) for job in node.jobs(project))

    with on_slurm(node, project, "first.log", *arguments) as first:
        first.until(lambda: all((project / target).exists() for target in targets))
        psutil.Process(first.process.pid).children()[0].kill()
        (project / "noises").touch()
        wait_for(lambda: states() == [("noises", "COMPLETED"), ("voices", "RUNNING")], pause=1)

        with on_slurm(node, project, "second.log", *arguments) as second:
            second.until(lambda: "has been submitted" in second.printed)
            assert ("voices", "CANCELLED") in states()
            (project / "voices").touch()
            second.finish()
    assert [state for _, state in states()] == ["COMPLETED", "COMPLETED", "CANCELLED", "COMPLETED"]


def test_only_networks_ask_for_gpus_and_a_script_runs_once_and_fails_without_them(node, project):
    script = project / "workflow/scripts/train.py"
    script.write_text(NOTES_ITS_START + script.read_text())
    model, embeddings = "results/tiny/models/net/model.safetensors", "results/tiny/embeddings/net/voices.scp"
    snakefile, logs = ["--snakefile", project / "Snakefile"], project / "results/tiny/logs"

    with on_slurm(node, project, "train.log", embeddings, *snakefile) as run:
        run.finish(succeeds=False)
    assert (project / "starts").read_text() == "0,1\n"
    assert "needs 2 GPU(s) but finds 0" in (logs / "models/net.log").read_text()

    printed_by([ROOT / "run", model, *snakefile], project)
    with on_slurm(node, project, "embed.log", embeddings, *snakefile) as run:
        run.finish(succeeds=False)
    assert "needs 1 GPU(s) but finds 0" in (logs / "embeddings/net/voices/0.log").read_text()

    # Neither failure is submitted again.
    asked = [(job.rule, job.gpus) for job in node.jobs(project)]
    assert asked == [("generate_corpus", 0), ("features", 0), ("train", 2), ("embed", 1)]
