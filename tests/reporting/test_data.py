from pathlib import Path

import numpy as np
import pytest
import soundfile

from farvox import tabular
from farvox.data.recordings import from_rows
from farvox.data.sets import select
from farvox.reporting.tables import data

SETS = {
    "quiet": {"from": "talks", "where": {"noise": "quiet"}},
    "fan": {"from": "talks", "where": {"noise": "fan"}},
    "first": {"from": "talks", "where": {"speaker": "s0"}},
    "echoed": {"from": "quiet", "where": {"distance": "2"}, "augment": {"rooms": "talks"}},
}


@pytest.fixture
def table(small):
    for name, settings in SETS.items():
        path = Path(f"results/small/data/{name}{'/sources' if 'augment' in settings else ''}.arrow")
        path.parent.mkdir(exist_ok=True)
        tabular.write(path, select([small.recordings], settings["where"], name))
    return lambda **settings: small.table({"data": settings}, sets=SETS)


def test_sets_are_counted_with_their_copies_and_uses(small, table):
    quiet, fan = table(sets=["quiet", "fan"], within="first")

    assert [quiet[name] for name in ("speakers", "utterances", "recordings")] == ["6", "24", "42"]
    assert float(quiet["hours"]) == pytest.approx(6 * (2 + 1 + 1.5 + 4) / 3600, rel=1e-5)
    assert (quiet["copies"], quiet["effects"], quiet["in_first"]) == ("6", "reverberation", "4")
    assert (fan["copies"], fan["effects"], fan["in_first"]) == ("0", "", "1")
    assert "| Total | 6 | 30 | 48 | 0.02 | 6 | 5 |" in small.text("md")


def test_overlapping_sets_have_no_total(small, table):
    assert len(table(sets=["quiet", "first"])) == 2
    assert "Total" not in small.text("md")


@pytest.mark.parametrize(("sampled", "estimated"), [(200, "false"), (3, "true")])
def test_unlisted_lengths_are_read_from_the_audio(small, monkeypatch, sampled, estimated):
    monkeypatch.setattr(data, "SAMPLED_UTTERANCES", sampled)
    soundfile.write("talk.wav", np.zeros((4000, 2)), 8000)
    rows = [{"id": str(number), "path": "talk.wav"} for number in range(10)]
    tabular.write(
        Path(small.files.table("talks")), from_rows([*rows, {"id": "listed", "start": 1.0, "end": 3.0}])
    )
    [row] = small.table({"data": {"sets": "talks"}})

    assert float(row["hours"]) == pytest.approx((10 * 0.5 + 2) / 3600, rel=1e-5)
    assert (row["estimated"], row["speakers"]) == (estimated, "")
    assert ("≈" in small.text("md")) == (estimated == "true")


def test_a_set_without_audio_has_no_hours(small):
    tabular.write(Path(small.files.table("talks")), from_rows([{"id": "x"}, {"id": "y", "path": "gone.wav"}]))
    [row] = small.table({"data": {"sets": "talks"}})

    assert (row["recordings"], row["hours"]) == ("2", "")
