import re
from pathlib import Path

import pytest

from farvox.errors import InputError
from farvox.evaluation import evaluate
from farvox.study.report_published import read_published

PUBLISHED = """
source: A paper
p_target: 0.05
figures:
  dev: {a.plda: {min_dcf: 0.0100, eer: 0.1}, unknown.plda: {eer: 1}}
  eval: {b: {eer: 9.9}}
"""


def shown(small, name):
    metrics = evaluate(small.scores[name], small.is_target)
    return f"{metrics.min_dcf:.4f}", f"{100 * metrics.eer:.2f}"


def test_every_labelled_score_file_has_a_row_with_its_metrics(small):
    rows = small.build_table(small.report(p_target=0.2), "results")

    names = [f"{row['system']}.{row['backend']}".rstrip(".") for row in rows]
    assert names == ["a.plda", "a.cos", "b.plda", "b.cos", "both"]
    for name, row in zip(names, rows, strict=True):
        expected = evaluate(small.scores[name], small.is_target, 0.2)
        assert float(row["eer_percent"]) == pytest.approx(100 * expected.eer, rel=1e-5)
        for metric in ("min_dcf", "act_dcf", "cllr", "min_cllr"):
            assert float(row[metric]) == pytest.approx(getattr(expected, metric), rel=1e-5)
        assert (row["trials"], row["targets"], row["nontargets"]) == ("dev", "36", "180")
        assert row["cross_validated"] == ("true" if name == "both" else "false")
    assert "without labels: Eval" in small.text("md", "results")


def test_the_best_is_bold_and_cross_validation_is_marked(small):
    small.table({"results": {"metrics": "eer"}})

    eer = {name: shown(small, name)[1] for name in small.scores}
    assert min(eer, key=lambda name: float(eer[name])) == "b.plda"
    assert small.figures_alone()[2:7] == [
        "| System | Dev, PLDA | Dev, Cosine |",
        "| :-- | --: | --: |",
        f"| A | {eer['a.plda']} | {eer['a.cos']} |",
        f"| B | **{eer['b.plda']}** | {eer['b.cos']} |",
        f"| Both | {eer['both']} † | {eer['both']} † |",
    ]
    marks = r"\textsuperscript{!}\textsuperscript{\dag}"
    assert re.search(rf"Both & .multicolumn.2..c.*{eer['both']}}}?{re.escape(marks)}", small.text("tex"))


def test_rows_and_back_ends_come_in_the_order_given(small):
    small.table({"results": {"rows": ["b", "a"], "backends": "cos"}})

    assert small.figures_alone()[4:6] == [
        "| B | {} / {} |".format(*shown(small, "b.cos")),
        "| A | **{}** / **{}** |".format(*shown(small, "a.cos")),
    ]


def test_published_figures_are_labelled_keep_their_digits_and_never_win(small):
    Path("paper.yaml").write_text(PUBLISHED)
    rows = small.table({"results": {"published": "paper.yaml"}})

    lines = small.text("md").replace("\N{EN DASH}", "-").splitlines()
    assert "| A (published) | 0.0100 / 0.1 | - | - |" in lines
    assert "| B (published) | - | - | - / 9.9 |" in lines
    assert f"**{shown(small, 'b.plda')[1]}**" in small.text("md")
    assert "A paper, at a target prior of 0.05" in lines[-1]
    published = [
        (row["trials"], row["system"], row["eer_percent"]) for row in rows if row["source"] != "measured"
    ]
    assert published == [("dev", "a", "0.1"), ("eval", "b", "9.9")]


def test_the_ffsvc_figures_are_complete():
    figures = read_published("ffsvc2020")["figures"]

    assert [len(found) for found in figures.values()] == [8, 8, 3, 3]
    assert figures["task1_dev"]["tdresnet.adapted"] == {"min_dcf": "0.8740", "eer": "10.23"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PUBLISHED.replace("9.9", "9.9 %"), "paper.yaml, figures.eval.b.eer: '9.9 %' is not a number"),
        (PUBLISHED.replace("source", "origin"), "'source' is a required"),
        ("figures: [", "is not YAML"),
        (PUBLISHED.replace("dev", "task1").replace("eval", "task2"), "matched by name"),
    ],
)
def test_a_faulty_published_file_is_refused(small, text, cause):
    Path("paper.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        small.table({"results": {"published": "paper.yaml"}})


def test_a_list_of_one_class_is_refused_by_name(small):
    Path("dev.txt").write_text("e0quiet t0at2 target\ne1quiet t1at2 target\n")
    small.write_list("dev")
    with pytest.raises(InputError, match=r"trials\.dev: .* no non-target"):
        small.table({"results": {}})


def test_a_wide_table_is_split_between_lists(small):
    lists = {f"list{number}": {"file": "dev.txt", "from": "talks"} for number in range(5)}
    for name in lists:
        Path(f"{name}.txt").write_text(Path("dev.txt").read_text())
        small.write_list(name)
    rows = small.table({"results": {"trials": list(lists)}}, trials=small.config()["trials"] | lists)

    headers = [line for line in small.text("md").splitlines() if line.startswith("| System")]
    assert [header.count("list") for header in headers] == [4, 4, 2]
    assert len(rows) == 25
