"""The unadapted result stands beside the adapted one."""

import re

import pytest

from farvox.errors import InputError
from farvox.evaluation import evaluate
from farvox.reporting.adaptation import CHANGE, compared, shown_change
from farvox.reporting.table import DASH, MINUS
from farvox.study.report_rows import shown_rows


def continued(start):
    return {"frontend": "plain", "start": start, "objectives": [{"set": "talks"}]}


@pytest.fixture
def systems(small):
    """B continues A."""
    return small.config()["systems"] | {"b": continued("a") | {"label": "B"}}


def eer(small, name):
    return 100 * evaluate(small.scores[name], small.is_target).eer


def change(small, backend):
    return 100 * (eer(small, f"b.{backend}") - eer(small, f"a.{backend}")) / eer(small, f"a.{backend}")


def cells(small):
    return [line.replace("*", "").strip("|").split("|") for line in small.figures_alone()[2:-2]]


def test_a_table_of_the_adapted_system_gains_the_unadapted_one_and_each_back_ends_change(small, systems):
    rows = small.table({"results": {"rows": ["b", "both"], "metrics": "eer"}}, systems=systems)
    header, _, first, second, fusion = ([cell.strip() for cell in line] for line in cells(small))

    assert header[3:] == ["Dev, PLDA change", "Dev, Cosine change"]
    assert first == ["A", f"{eer(small, 'a.plda'):.2f}", f"{eer(small, 'a.cos'):.2f}", "", ""]
    assert second[3:] == [f"{MINUS}{-change(small, 'plda'):.1f} %", f"+{change(small, 'cos'):.1f} %"]
    assert fusion[3:] == ["", ""]
    assert "relative to the unadapted system: A." in small.text("md")
    assert rf"$-${-change(small, 'plda'):.1f} \%" in small.text("tex")
    assert [row["unadapted"] for row in rows] == ["", "", "a", "a", ""]
    for row in rows[2:4]:
        assert float(row[CHANGE]) == pytest.approx(change(small, row["backend"]), rel=1e-5)


def test_chains_are_followed_to_their_first_system_but_not_into_a_model_file(small, systems):
    chains = {"c": continued("b"), "loaded": continued("talks.csv"), "d": continued("loaded")}
    study = small.report(systems=systems | chains).study

    assert shown_rows(study, {"rows": ["c", "d", "b"]}) == ["a", "c", "loaded", "d", "b"]
    assert shown_rows(study, {"rows": ["c", "a"]}) == ["c", "a"]
    assert shown_rows(study, {"rows": ["loaded"]}) == ["loaded"]


def test_systems_that_continue_each_other_are_refused(small):
    with pytest.raises(InputError, match="in a circle"):
        small.report(systems={"a": continued("b"), "b": continued("a")})


@pytest.mark.parametrize(
    ("table", "shown"),
    [
        ({"rows": "b"}, ["one"]),
        ({"rows": "a"}, ["one", "results"]),
        ({"rows": "b", "trials": "eval"}, ["one", "results"]),
        ({"rows": "b", "backends": "cos"}, ["one", "results"]),
    ],
)
def test_the_page_adds_all_results_if_its_tables_leave_an_adapted_one_out(small, systems, table, shown):
    tables = {"one": {"results": table}}
    assert [entry.name for entry in small.report(systems=systems, tables=tables).tables.shown] == shown
    assert [entry.name for entry in small.report(tables=tables).tables.shown] == ["one"]


def test_the_headline_of_an_adapted_system_has_the_unadapted_eer(small, systems):
    [card] = re.findall(r'<div class="card">(.*?)</div>', small.page(systems=systems), re.DOTALL)
    assert f"{MINUS}{-change(small, 'plda'):.1f} % from {eer(small, 'a.plda'):.2f} unadapted" in card


def test_a_published_change_stands_under_ours_with_its_digits(small, systems, tmp_path):
    (tmp_path / "paper.yaml").write_text("{source: X, figures: {dev: {b.cos: {eer: 9, eer_change: -15.70}}}}")
    table = {"rows": "b", "backends": "cos", "metrics": "eer", "published": "paper.yaml"}
    rows = small.table({"results": table}, systems=systems)

    assert cells(small)[-1] == [" B (published) ", " 9 ", f" {MINUS}15.70 % "]
    assert (rows[-1]["source"], rows[-1][CHANGE]) == ("published", "-15.7")


def test_there_is_no_change_from_an_eer_of_zero():
    rows = [{"name": "a", "unadapted": None}, {"name": "b", "unadapted": "a"}]
    results = compared({"a.cos": {"eer_percent": 0.0}, "b.cos": {"eer_percent": 1.0}}, rows)
    assert shown_change(results["b.cos"][CHANGE]) == DASH
