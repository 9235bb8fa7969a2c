"""Intervals, warnings and paired comparisons, as tables show them."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from farvox.reporting import measures
from farvox.reporting.table import DASH, MINUS
from farvox.study import report_tables

ENDS = ["eer_percent_low", "eer_percent_high", "min_dcf_low", "min_dcf_high"]
BY_DISTANCE = {"trials": "dev", "scores": "a.cos", "rows": {"test": "distance"}}
ONE = {"results": {"rows": "a", "backends": "cos", "metrics": "eer"}}


def ends(row):
    return [float(row[column]) for column in ENDS]


def test_every_format_has_the_interval_under_its_figure(small):
    [row] = small.table(ONE)
    low, high, *_ = ends(row)
    eer = float(row["eer_percent"])

    assert 0 < low < eer < high < 50
    assert f"| A | {eer:.2f}! |\n|  | ({low:.1f}{DASH}{high:.1f}) |" in small.text("md")
    assert rf" & {{\scriptsize ({low:.1f}--{high:.1f})}} \\" in small.text("tex")
    assert f"<small>({low:.1f}{DASH}{high:.1f})</small></td>" in small.page(tables={"one": ONE})


def test_the_headline_has_its_intervals(small):
    [card] = re.findall(r'<div class="card">(.*?)</div>', small.page(), re.DOTALL)
    [row] = small.table({"results": {"rows": "b", "backends": "plda"}})

    shown = [float(end) for pair in re.findall(rf"\((.*?){DASH}(.*?)\)", card) for end in pair]
    assert shown == pytest.approx(ends(row), abs=0.05)


def test_intervals_depend_on_the_seed_but_not_on_the_table(small):
    [alone], among_all = small.table(ONE), small.table({"results": {}})[1]
    *cells, margin = small.table({"breakdown": BY_DISTANCE})

    assert ends(alone) == ends(among_all) == ends(margin)
    assert len({tuple(ends(row)) for row in [*cells, margin]}) == 4
    assert ends(small.table(ONE, seed=7)[0]) != ends(alone)


def test_speakers_without_labels_are_found_from_target_trials(small):
    [named] = small.table(ONE)
    assert "inferred" not in small.text("md")
    columns = small.recordings.to_pydict()
    columns |= {"speaker": [None] * len(columns["id"]), "_source": columns["group"]}
    small.recordings = pa.table(columns, small.recordings.schema)
    small.write_list("dev")
    [inferred] = small.table(ONE)

    assert inferred["speakers"] == "6"
    assert ends(inferred) == pytest.approx(ends(named), rel=0.1)
    assert "inferred from target trials" in small.text("md")


def test_four_speakers_give_no_interval_and_no_verdict(small):
    lines = Path("dev.txt").read_text().splitlines()
    Path("dev.txt").write_text("\n".join(lines[: len(lines) * 4 // 6]))
    small.write_list("dev")
    rows = small.table({"comparison": {"baseline": "both"}})

    assert {(row["speakers"], row["eer_percent_low"], row["eer_percent_verdict"]) for row in rows} == {
        ("4", "", "")
    }
    assert "under 5 target speakers" in small.text("md")


def test_the_warning_starts_below_thirty_errors():
    result = {"eer_percent": 1, "min_dcf": 1, "cllr": 1, "cross_validated": False}
    cell = measures.cell(result | {"eer_errors": 30, "min_dcf_errors": 29}, ["eer", "min_dcf", "cllr"], {})
    assert [part.doubtful for part in cell.parts] == [False, True, False]


def test_a_comparison_tells_better_from_worse_and_from_equal(small):
    small.scores["a.cos"] = 2 * small.scores["a.plda"]
    small.scores["b.cos"] = -small.scores["b.plda"]
    small.write_list("dev")
    baseline, *rows = small.table({"comparison": {"baseline": "a.plda", "metrics": "eer"}})

    assert [row["eer_percent_verdict"] for row in rows[:3]] == ["unclear", "better", "worse"]
    assert (rows[0]["eer_percent_difference_low"], rows[0]["eer_percent_difference_high"]) == ("0", "0")
    gain = float(baseline["eer_percent"]) - float(rows[1]["eer_percent"])
    assert f"| {MINUS}{gain:.2f} | **better** |" in small.text("md")
    assert "without labels: Eval" in small.text("md")


def test_results_underline_what_a_comparison_cannot_tell_from_the_best(small):
    rows = small.table({"comparison": {"baseline": "b.plda"}})
    unclear = {f"{float(row['eer_percent']):.2f}" for row in rows if row["eer_percent_verdict"] == "unclear"}
    small.table({"results": {"metrics": "eer"}})

    assert 0 < len(unclear) < 4
    assert set(re.findall("<ins>(.*?)</ins>", small.text("md"))) == unclear
    assert set(re.findall(r"\\underline{(.*?)}", small.text("tex"))) == unclear


def test_an_adapted_systems_change_has_a_paired_interval(small):
    systems = small.config()["systems"]
    systems["b"] = {"frontend": "plain", "start": "a", "objectives": [{"set": "talks"}]}
    row = small.table({"results": {"rows": "b", "backends": "plda"}}, systems=systems)[1]

    low, change, high = (float(row[f"eer_change_percent{end}"]) for end in ("_low", "", "_high"))
    assert np.all(np.diff([-100.1, low, change, high, 0]) > 0)
    assert f"({MINUS}{-low:.1f} to {MINUS}{-high:.1f})" in small.text("md")


def test_a_comparison_reads_only_its_own_score_files(small):
    report = small.report(tables={"one": {"comparison": {"baseline": "b.cos", "scores": "a.cos"}}})
    inputs = report_tables.metrics(report, "dev", "one").inputs
    assert [Path(path).stem for path in inputs if "/scores/" in path] == ["b.cos", "a.cos"]
