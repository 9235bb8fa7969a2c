import re
import shutil
from pathlib import Path

import pytest
import yaml

from farvox.errors import InputError
from farvox.study import report_page, report_published, report_tables
from workflows import ROOT, snakemake, stale

BY_NOISE = {"trials": "dev", "scores": "a.plda", "rows": {"test": "noise"}}
REPORT_RULES = ["metrics", "table_metrics", "results_table", "det_figure", "training_figure", "page"]
REPORT_RULES += ["stages_table", "comparison_table", "bayes_error_figure", "distributions_figure"]


def test_a_table_of_some_systems_waits_for_no_others(small):
    tables = {"some": {"results": {"rows": "a", "backends": "cos", "trials": "dev"}}}
    Path("small.yaml").write_text(yaml.safe_dump(small.config(tables=tables)))
    shutil.rmtree("results")
    planned = stale(Path.cwd(), "results/small/tables/some.tex", "--configfile", "small.yaml")

    assert {path for path in planned if path.startswith(("scores", "models", "metrics", "tables"))} == {
        "models/a/model.safetensors",
        "scores/dev/a.cos.txt",
        "metrics/some/dev.json",
        "tables/some.md",
    }


def test_the_rules_make_the_page_and_a_new_label_reads_no_scores_for_tables(small):
    tables = {"one": {"comparison": {"baseline": "a.plda", "scores": "b.plda"}}}
    figures = {kind: {kind: {"scores": "both"}} for kind in ("bayes_error", "distributions")}
    config = small.config(tables=tables, figures=figures)
    Path("small.yaml").write_text(yaml.safe_dump(config))
    arguments = ["results/small/report.html", "--configfile", "small.yaml", "--allowed-rules", *REPORT_RULES]
    snakemake(Path.cwd(), *arguments)
    page = Path("results/small/report.html").read_text(encoding="utf-8")
    assert page.count("data:image/png") == 4
    assert "<strong>better</strong>" in page
    assert len(small.text("csv", "results").splitlines()) == 1 + 5

    config["backends"]["cos"]["label"] = "Angle"
    Path("small.yaml").write_text(yaml.safe_dump(config))
    expected = {"tables/results.md", "figures/det.png", "tables/stages.md", "report.html"}
    assert stale(Path.cwd(), *arguments) == expected


def test_a_table_of_all_systems_shares_the_metrics_of_its_lists(small):
    report = small.report(tables={"one": {"results": {"trials": "dev", "rows": ["both", "b", "a"]}}})
    assert report_tables.results(report, "one").inputs == ["results/small/metrics/dev.json"]


def test_an_edit_of_the_template_or_of_published_figures_changes_the_job(small, monkeypatch):
    shutil.copytree(ROOT / "src/farvox/reporting", "reporting")
    monkeypatch.setattr(report_page, "PACKAGE", Path.cwd())
    monkeypatch.setattr(report_published, "FOLDER", Path.cwd())
    figures = "{source: A paper, p_target: 0.01, figures: {dev: {both: {eer: 1}}}}"
    Path("paper.yaml").write_text(figures)
    report = small.report(tables={"one": {"results": {"published": "paper"}}})
    page, table = report_page.page(report), report_tables.results(report, "one")
    assert (page, table) == (report_page.page(report), report_tables.results(report, "one"))

    Path("reporting/page.css").write_text("")
    Path("paper.yaml").write_text(figures.replace("eer: 1", "eer: 2"))
    assert page != report_page.page(report)
    assert table != report_tables.results(report, "one")


def test_a_figure_of_the_study_takes_the_place_of_the_built_in_one(small):
    report = small.report(figures={"mine": {"det": {"trials": "dev"}}})

    assert [entry.name for entry in report.figures.shown] == ["mine", "training"]
    assert report.figures.of_kind("det") == ["mine", "det"]


@pytest.mark.parametrize(
    ("section", "entry", "cause"),
    [
        ("tables", {"results": {"rows": "bath"}}, "no system or fusion 'bath'. Did you mean 'both'?"),
        ("tables", {"results": {"published": "ffsvc202"}}, "Did you mean 'ffsvc2020'?"),
        (
            "tables",
            {"breakdown": BY_NOISE | {"scores": "a"}},
            "one.breakdown.scores: there is no score file 'a'",
        ),
        ("tables", {"breakdown": BY_NOISE | {"trials": "test"}}, "no trial list 'test'"),
        ("tables", {"breakdown": BY_NOISE | {"rows": {}}}, "give exactly one of enrol, test, both"),
        ("tables", {"architecture": {"systems": "both"}}, "no system with a network 'both'"),
        ("tables", {"data": {"sets": "talks", "within": "train"}}, "no set or corpus 'train'"),
        ("tables", {"comparison": {"baseline": "a.lda"}}, "one.comparison.baseline: there is no score file"),
        ("tables", {"comparison": {"baseline": "both", "scores": "both"}}, "both the baseline and another"),
        ("figures", {"bayes_error": {"trials": "test"}}, "no trial list 'test'"),
        ("figures", {"distributions": {"scores": "a"}}, "no score file 'a'"),
        ("tables", {"caption": "Nothing"}, "give exactly one of results"),
        ("figures", {"det": {"scores": "a.lda"}}, "Did you mean 'a.plda'?"),
        ("figures", {"training": {"systems": "c"}}, "no trained system 'c'"),
        ("figures", {"tsne": {"systems": "a", "set": "dev"}}, "no set or corpus 'dev'"),
        ("figures", {"fusion": {"name": "a"}}, "no fusion 'a'"),
    ],
)
def test_a_name_that_the_study_lacks_is_refused_on_loading(small, section, entry, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        small.report(**{section: {"one": entry}})


@pytest.mark.parametrize("name", ["results", "stages"])
def test_a_built_in_table_cannot_be_replaced(small, name):
    with pytest.raises(InputError, match="this name is taken"):
        small.report(tables={name: {"results": {"rows": "a"}}})
