from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from farvox.errors import InputError
from farvox.evaluation import evaluate
from farvox.reporting.conditions import Condition
from farvox.reporting.tables import breakdown as breakdown_module


def breakdown(small, rows, **settings):
    return small.table({"breakdown": {"trials": "dev", "scores": "a.cos", "rows": rows} | settings})


def test_each_cell_and_margin_is_evaluated_on_its_own_trials(small):
    rows = breakdown(small, {"enrol": "noise"}, columns={"test": "distance"}, scores=["a.cos", "both"])

    assert len(rows) == 2 * (2 + 1) * (3 + 1)
    for row in rows:
        chosen = [
            row["enrol_noise"] in (noise, "(all)") and row["test_distance"] in (distance, "(all)")
            for _, noise, _, distance in small.pairs
        ]
        scores = small.scores["a.cos" if row["backend"] else "both"]
        expected = evaluate(scores[chosen], small.is_target[chosen])
        assert float(row["eer_percent"]) == pytest.approx(100 * expected.eer, rel=1e-5)
        assert int(row["targets"]) + int(row["nontargets"]) == sum(chosen)
        assert row["cross_validated"] == ("false" if row["backend"] else "true")
    assert "| fan | 6 / 30 | 6 / 30 | 6 / 30 | 18 / 90 |" in small.text("md")


@pytest.mark.parametrize(
    ("axis", "expected"),
    [
        ({}, ["-1.5", "2", "10"]),
        ({"order": [10.0, 7, "2"]}, ["10", "2", "-1.5"]),
        ({"bins": [0, 2, 5]}, ["< 0", "2 to 5", "≥ 5"]),
    ],
)
def test_values_are_ordered_by_number_by_request_or_by_range(small, axis, expected):
    rows = breakdown(small, {"test": "distance"} | axis)
    assert [row["test_distance"] for row in rows] == [*expected, "(all)"]


def test_words_follow_numbers_and_count_their_digits():
    table = pa.table({"room": ["room10", None, "Room2", "0,5", "hall", "3", "hall"]})
    condition = Condition.of_recordings(table, "room", "here")

    assert condition.values == ["0,5", "3", "hall", "Room2", "room10", "(none)"]
    assert condition.codes.tolist() == [4, 5, 3, 0, 2, 1, 2]


@pytest.mark.parametrize(
    ("axis", "expected"),
    [
        ({"both": "noise"}, {"quiet": 18, "(mixed)": 18}),
        ({"test": "microphone"}, {"(mixed)": 36}),
        ({"enrol": "distance"}, {"(none)": 36}),
    ],
)
def test_no_trial_is_dropped_for_a_missing_or_mixed_value(small, axis, expected):
    [(side, column)] = axis.items()
    targets = {row[f"{side}_{column}"]: int(row["targets"]) for row in breakdown(small, axis)}
    assert targets == expected | {"(all)": 36}


def test_a_cell_without_both_classes_shows_a_dash(small):
    rows = breakdown(small, {"both": "speaker"}, metrics="eer")

    assert [row["eer_percent"] for row in rows[:-1]] == [""] * 7
    assert "| s0 | \N{EN DASH} | 6 / 0 |" in small.text("md")
    assert "| (mixed) | \N{EN DASH} | 0 / 180 |" in small.text("md")


def test_durations_count_an_utterance_once_whatever_its_channels(small):
    rows = breakdown(small, {"test": "distance"}, scores="both", durations=True)

    seconds = [[float(row[f"mean_{side}_seconds"]) for side in ("enrol", "test")] for row in rows]
    np.testing.assert_allclose(seconds, [[2.5, 4], [2.5, 1.5], [2.5, 1], [2.5, 6.5 / 3]], rtol=1e-5)


def test_an_empty_cell_has_no_duration(small):
    Path("dev.txt").write_text("e0quiet t0at2 1\ne0fan t1at10 0\n")
    small.write_list("dev")
    breakdown(small, {"enrol": "noise"}, columns={"test": "distance"}, durations=True)

    assert "| fan | - / - | 3.00 / 1.00 | 3.00 / 1.00 |" in small.text("md").replace("\N{EN DASH}", "-")


def test_a_list_without_labels_gives_an_empty_table(small):
    assert breakdown(small, {"test": "distance"}, trials="eval") == []
    assert "Eval has no labels" in small.text("md")


@pytest.mark.parametrize(
    ("rows", "columns", "cause"),
    [
        ({"test": "distanse"}, {"enrol": "noise"}, "Did you mean 'distance'"),
        (
            {"test": "noise", "bins": [1]},
            {"enrol": "noise"},
            "bins need numbers, but a recording has 'quiet'",
        ),
        ({"test": "noise"}, {"test": "noise"}, "the same condition"),
        ({"test": "group"}, {"enrol": "id"}, "would have 216 cells"),
    ],
)
def test_faulty_axes_are_refused(small, monkeypatch, rows, columns, cause):
    monkeypatch.setattr(breakdown_module, "MOST_CELLS", 200)
    with pytest.raises(InputError, match=f"tables.one.*{cause}"):
        breakdown(small, rows, columns=columns)
