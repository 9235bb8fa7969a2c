"""config/ffsvc2020.yaml on a miniature of every corpus, from download to submission files and tables."""

from types import SimpleNamespace

import numpy as np
import pytest
import yaml

from farvox import tabular
from farvox.data.trials import Trials
from miniatures import CATALOGUE, build, serve
from miniatures.far_field import FFSVC_SPEAKERS, MICROPHONES, SECONDS
from workflows import ROOT, snakemake, stale, table

PAPER = ROOT / "config/ffsvc2020.yaml"
ARGUMENTS = ["--configfile", PAPER, "small.yaml"]
STUDY = yaml.safe_load(PAPER.read_text())


def overlay(made, site):
    """What a user fills in, and sizes that take seconds."""
    corpora = {}
    for name, corpus in STUDY["corpora"].items():
        key = corpus["catalogue"]
        fetched = {"mirror": f"{site}/{key}", "checksums": made["checksums"][key]}
        corpora[name] = fetched if "parts" in CATALOGUE[key] else {"root": str(made["roots"][key])}
    small = {
        "network": {"width": 0.03125, "embedding": 24},
        "training": {"steps": 40, "crop": [50, 50], "learning_rate": [0.01, 0.001]},
    }
    return {
        "team": "Mini",
        "aliases": str(made["aliases"]),
        "corpora": corpora,
        "sets": {name: {"shards": 1} for name in STUDY["sets"]},
        "systems": dict.fromkeys(STUDY["systems"], small),
        "figures": {"figure2": {"tsne": {"utterances": 60}}},
    }


def states(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ffsvc2020")
    made = build(folder / "远场 corpora")
    before = states(folder / "远场 corpora")
    with serve(made["archives"]) as server:
        (folder / "small.yaml").write_text(yaml.safe_dump(overlay(made, server.url)))
        snakemake(folder, *ARGUMENTS)
    untouched = states(folder / "远场 corpora") == before
    results = folder / "results/ffsvc2020"
    return SimpleNamespace(folder=folder, results=results, made=made, server=server, untouched=untouched)


def recordings(run, name):
    return tabular.read(run.results / f"data/{name}.arrow").to_pylist()


def lines(path):
    return [line.split() for line in path.read_text().splitlines()]


def test_each_open_part_is_fetched_once_and_no_root_is_written_to(run):
    keys = [corpus["catalogue"] for corpus in STUDY["corpora"].values()]
    archives = [f"/{key}/{part['file']}" for key in keys for part in CATALOGUE[key].get("parts", {}).values()]
    assert sorted(path for path, _ in run.server.requests) == sorted(archives)
    assert run.untouched


def test_seven_corpora_train_and_four_have_a_reverberated_copy(run):
    sizes = {
        row["label"]: (row["speakers"], row["utterances"], row["copies"])
        for row in table(run.results, "table3")
    }
    assert sizes == {
        "LibriSpeech": ("14", "42", "42"),
        "AISHELL-1": ("4", "12", "12"),
        "VoxCeleb": ("7", "28", "28"),
        "FFSVC train": ("8", "288", "288"),
        "ST-CMDS": ("3", "9", "0"),
        "MAGICDATA": ("4", "12", "0"),
        "HI-MIA": ("6", "36", "0"),
    }


@pytest.mark.parametrize("name", ["train", "task1_plda", "task1_adapt"])
def test_himia_speakers_of_ffsvc_dev_and_eval_are_never_learned_from(run, name):
    speakers = {row["id"][:6]: row["speaker"] for row in recordings(run, name) if row["id"].startswith("SV")}
    assert sorted(speakers) == ["SV0003", "SV0004", "SV0255", "SV0256", "SV0297", "SV0298"]
    assert speakers["SV0003"] == "ffsvc2020/0541"


def test_the_back_ends_data_differs_by_task(run):
    first, second = recordings(run, "task1_plda"), recordings(run, "task2_plda")
    assert max(int(row["utterance"]) for row in first) == 30
    assert max(int(row["utterance"]) for row in second) == 91
    assert {row["speaker"] for row in second} == {f"ffsvc2020/{name}" for name in FFSVC_SPEAKERS["train"]}


@pytest.mark.parametrize(("task", "arrays"), [(1, 1), (2, 1), (3, 2)])
def test_an_anonymous_test_is_every_channel_of_its_arrays(run, task, arrays):
    trials = Trials.load(
        *(run.results / f"trials/task{task}_eval.{part}.arrow" for part in ("pairs", "members"))
    )
    assert trials.is_target is None
    for side in set(trials.test):
        microphones = [row["microphone"] for row in trials.members.to_pylist() if row["_side"] == side]
        assert sorted(microphones) == sorted(MICROPHONES * arrays)


@pytest.mark.parametrize("task", [1, 2, 3])
def test_a_submission_scores_every_trial_under_the_lists_own_names(run, task):
    for number, name in enumerate(["paper", "tdresnet_g.adapted", "tdresnet.adapted"], 1):
        submitted = lines(run.results / f"submissions/Mini_Task{task}_{number}.txt")
        assert [line[:2] for line in submitted] == lines(run.made["trials"][f"eval_task{task}"])
        assert submitted == lines(run.results / f"scores/task{task}_eval/{name}.txt")
        assert len({float(line[2]) for line in submitted}) == len(submitted)


def test_the_fusion_tells_anonymous_eval_speakers_apart(run):
    submissions = [lines(run.results / f"submissions/Mini_Task{task}_1.txt") for task in (1, 2, 3)]
    scores = np.array([[line[2] for line in submitted] for submitted in submissions], float)
    # Each list pairs four enrolments with the same four speakers' tests.
    is_target = np.eye(4, dtype=bool).ravel()
    assert scores[:, is_target].mean() > scores[:, ~is_target].mean()


def test_the_fusion_beats_chance_on_every_dev_list(run):
    errors = {
        row["trials"]: float(row["eer_percent"])
        for row in table(run.results, "results")
        if row["system"] == "paper"
    }
    assert sorted(errors) == ["task1_dev", "task2_dev", "task3_dev"]
    assert max(errors.values()) < 40


def test_published_figures_are_labelled_and_never_pass_for_ours(run):
    rows = table(run.results, "table4")
    assert {row["source"] for row in rows if row["trials"].endswith("_eval")} == {"published"}
    assert sum(row["source"] == "measured" for row in rows) == 2 * 9
    shown = (run.results / "tables/table4.md").read_text().splitlines()
    (fusion,) = [line for line in shown if "0.7703" in line]
    assert "published" in fusion


def test_the_breakdowns_share_out_all_of_task_one(run):
    conditions = {
        "table5": (["test_distance"], 5),
        "table6": (["enrol_noise", "test_noise"], 9),
        "table7": (["enrol_speed", "test_speed"], 9),
    }
    for name, (columns, count) in conditions.items():
        cells = [row for row in table(run.results, name) if all(row[column] != "(all)" for column in columns)]
        assert len(cells) == count
        trials = sum(int(row["targets"]) + int(row["nontargets"]) for row in cells)
        assert trials == len(lines(run.made["trials"]["dev_task1"]))
    seconds = {row["test_speed"]: float(row["mean_test_seconds"]) for row in cells}
    assert seconds == pytest.approx(SECONDS, abs=0.01)


def test_the_report_has_every_table_and_figure_and_a_second_run_does_nothing(run):
    page = (run.results / "report.html").read_text()
    for entry in [*STUDY["tables"].values(), *STUDY["figures"].values()]:
        assert entry["caption"] in page
    for name in ("figure1", "figure2"):
        assert (run.results / f"figures/{name}.png").read_bytes().startswith(b"\x89PNG")
    assert stale(run.folder, *ARGUMENTS) == set()
