"""The demo study, from nothing to its report."""

import kaldiio
import pytest

from workflows import snakemake, stale, table


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    snakemake(folder)
    return folder


def test_the_plan_shows_before_anything_has_run(tmp_path):
    assert {"models/tdresnet_g/model.safetensors", "report.html"} <= stale(tmp_path)
    assert "digraph" in snakemake(tmp_path, "--dag")


def test_a_single_score_file_needs_only_its_own_system(tmp_path):
    planned = stale(tmp_path, "results/demo/scores/task1_dev/resnet.plda.txt")
    assert {name for name in planned if name.startswith(("models/", "scores/"))} == {
        "models/resnet/model.safetensors",
        "scores/task1_dev/resnet.plda.txt",
    }


def test_every_system_is_well_below_chance(folder):
    rows = table(folder / "results/demo", "results")
    assert len(rows) == 4 * (6 * 2 + 1)
    assert max(float(row["eer_percent"]) for row in rows) < 35


def test_the_report_says_that_the_voices_are_generated(folder):
    page = (folder / "results/demo/report.html").read_text()
    assert "generated" in page
    assert "nothing about real speech" in page


def test_the_papers_tables_and_figures_are_there(folder):
    for number in range(1, 8):
        assert table(folder / "results/demo", f"table{number}")
    distances = {row["test_distance"] for row in table(folder / "results/demo", "table5")}
    assert distances == {"0.25", "1", "-1.5", "3", "5", "(all)"}
    assert {"det", "training", "figure1", "figure2", "calibration", "scores"} == {
        path.stem for path in (folder / "results/demo/figures").glob("*.pdf")
    }


def test_score_files_keep_the_order_of_their_list(folder):
    key, scores = (
        [line.split()[:2] for line in (folder / "results/demo" / name).read_text().splitlines()]
        for name in ("trials/task2_eval.txt", "scores/task2_eval/paper.txt")
    )
    assert scores == key


def test_a_second_run_does_nothing(folder):
    assert "Nothing to be done" in snakemake(folder)


def test_features_and_embeddings_can_be_asked_for_as_kaldi_archives(folder, monkeypatch):
    targets = [
        "results/demo/features/fbank_pitch/dev_phrases.scp",
        "results/demo/embeddings/resnet/dev_phrases.scp",
    ]
    snakemake(folder, *targets)
    monkeypatch.chdir(folder)
    features, embeddings = map(kaldiio.load_scp, targets)
    assert list(features) == list(embeddings)
    assert {matrix.shape[1] for matrix in features.values()} == {43}
