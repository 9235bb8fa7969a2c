"""config/ssda.yaml on miniatures of VoxCeleb and CN-Celeb, from download to the paper's tables."""

from collections import Counter
from types import SimpleNamespace

import pytest
import yaml

from farvox import tabular
from farvox.study import loading
from miniatures import build, serve
from miniatures.celebrities import CNCELEB_SPEAKERS, VOX1_LISTS
from workflows import ROOT, snakemake, stale, table

PAPER = ROOT / "config/ssda.yaml"
STUDY = yaml.safe_load(PAPER.read_text())
# A system costs five jobs or more, so the tables are cut down to one system of each regime.
ROWS = {
    "table2": ["target_supervised", "self_ge2e"],
    "table3": ["ssda_contrastive", "ssda_joint"],
    "table4": ["ssda_joint"],
    "table5": ["ssda_joint", "adapted", "supervised_joint"],
}
CONFIGS = ["--configfile", PAPER, "small.yaml"]
ARGUMENTS = [*(f"results/ssda/tables/{name}.md" for name in ROWS), *CONFIGS]


def corpora(made, site):
    return {
        "voxceleb2": {"root": str(made["roots"]["voxceleb2"])},
        "voxceleb1": {"root": str(made["roots"]["voxceleb1"]), "mirror": f"{site}/voxceleb1"},
        "cnceleb1": {"mirror": f"{site}/cnceleb1", "checksums": made["checksums"]["cnceleb1"]},
    }


def overlay(made, site):
    """What a user fills in, and sizes that take seconds."""
    training = {"training": {"steps": 6, "batch": 8, "crop": [32, 32]}}
    network = {"network": {"width": 0.25, "embedding": 16}}
    systems = {
        name: training | (network if "network" in system else {}) for name, system in STUDY["systems"].items()
    }
    return {
        "corpora": {name: entry | {"shards": 1} for name, entry in corpora(made, site).items()},
        "sets": {name: {"shards": 1} for name in STUDY["sets"]},
        "systems": systems,
        "tables": {name: {"results": {"rows": rows}} for name, rows in ROWS.items()},
    }


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ssda")
    made = build(folder / "corpora")
    with serve(made["archives"]) as server:
        (folder / "small.yaml").write_text(yaml.safe_dump(overlay(made, server.url)))
        snakemake(folder, *ARGUMENTS)
    return SimpleNamespace(folder=folder, results=folder / "results/ssda", made=made, server=server)


def recordings(run, name):
    return tabular.read(run.results / f"data/{name}.arrow")


def measured(run, name):
    return [row for row in table(run.results, name) if row["source"] == "measured"]


def test_cnceleb_and_the_lists_that_the_copy_lacks_are_fetched_once(run):
    assert sorted(path for path, _ in run.server.requests) == [
        "/cnceleb1/cn-celeb_v2.tar.gz",
        "/voxceleb1/list_test_all2.txt",
        "/voxceleb1/list_test_hard2.txt",
    ]


def test_the_target_is_the_dev_speakers_sessions_joined_and_without_labels(run):
    rows = recordings(run, "target_labelled").to_pylist()
    lengths = Counter((row["session"].split("/")[1], round(row["end"] - row["start"], 3)) for row in rows)

    assert lengths == {("singing-01", 6.5): 6, ("singing-02", 4.5): 6, ("live_broadcast-01", 5.5): 6}
    assert {row["speaker"] for row in rows} == {f"cnceleb1/{name}" for name in CNCELEB_SPEAKERS["dev"]}
    assert recordings(run, "target").equals(recordings(run, "target_labelled").drop_columns("speaker"))


def test_pseudo_speakers_are_found_without_their_number(run):
    speakers = set(recordings(run, "target_clustered")["speaker"].to_pylist())
    assert len(speakers) >= 2
    assert all(name.startswith("target_clustered/") for name in speakers)


def test_every_trial_is_scored_under_the_lists_own_names(run):
    scored = (run.results / "scores/cnceleb/ssda_joint.cosine.txt").read_text().splitlines()
    listed = run.made["trials"]["cnceleb1"].read_text().splitlines()
    assert [line.split()[:2] for line in scored] == [line.split()[:2] for line in listed]

    trials = {row["trials"]: int(row["targets"]) + int(row["nontargets"]) for row in measured(run, "table4")}
    sizes = [len(speakers) ** 2 for speakers in VOX1_LISTS.values()]
    assert trials == dict(zip(["vox1_o", "vox1_e", "vox1_h"], sizes, strict=True))


def test_each_regime_has_scores_of_its_own_that_beat_chance(run):
    errors = {
        row["system"]: float(row["eer_percent"])
        for name in ROWS
        for row in measured(run, name)
        if row["trials"] == "cnceleb"
    }
    scores = {(run.results / f"scores/cnceleb/{system}.cosine.txt").read_text() for system in errors}

    assert len(scores) == len(errors) == 7
    assert max(errors.values()) < 35


def test_the_baseline_stands_beside_the_adapted_systems_and_published_figures_apart(run):
    rows = table(run.results, "table5")
    ours = {row["system"]: row for row in measured(run, "table5")}
    published = {row["system"]: row["eer_percent"] for row in rows if row["source"] == "published"}

    assert set(ours) == {"pretrain", *ROWS["table5"]}
    assert ours["adapted"]["unadapted_eer_percent"] == ours["pretrain"]["eer_percent"]
    assert published == {"ssda_joint": "10.2", "supervised_joint": "8.86"}


def test_a_second_run_does_nothing_and_the_report_lacks_only_the_other_systems(run):
    planned = stale(run.folder, *CONFIGS)
    trained = {path.parent.name for path in run.results.glob("models/*/model.safetensors")}

    assert "report.html" in planned
    assert {path.split("/")[1] for path in planned if path.startswith("models")} == set(
        STUDY["systems"]
    ) - trained
    assert not any(path.startswith(("lists", "data", "trials", "tables/table")) for path in planned)


def test_the_continuations_take_equal_steps_and_only_two_systems_see_target_labels(tmp_path):
    roots = {name: STUDY["corpora"][name] | {"root": str(tmp_path)} for name in ("voxceleb1", "voxceleb2")}
    study = loading.load(STUDY | {"corpora": STUDY["corpora"] | roots}, [PAPER])

    def further_steps(name):
        system = study.systems[name]
        return system["training"]["steps"] + further_steps(system["start"]) if "start" in system else 0

    compared = {row for name in ("table3", "table5") for row in STUDY["tables"][name]["results"]["rows"]}
    supervised = {name for name in study.systems if "target_labelled" in study.trained_sets(name)}
    assert len(compared) == 11
    assert len(set(map(further_steps, compared))) == 1
    assert supervised == {"target_supervised", "supervised_joint"}
