import pytest

from farvox.data.recordings import checked, from_rows, shard
from farvox.data.sets import select
from farvox.errors import InputError

RECORDINGS = from_rows(
    [
        {"id": "a", "speaker": "007", "room": "office", "distance": "0.25", "channel": 0},
        {"id": "b", "speaker": "7", "room": "hall", "distance": "1,5", "channel": 1},
        {"id": "c", "speaker": "8", "room": "hall", "distance": "-1.5"},
        {"id": "d", "speaker": "8"},
    ]
)


def ids(recordings):
    return "".join(recordings["id"].to_pylist())


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({}, "abcd"),
        ({"Room": "hall"}, "bc"),
        ({"room": ["hall", "office"], "speaker": 8}, "c"),
        ({"room": ""}, "d"),
        ({"room": {"not": "hall"}}, "ad"),
        ({"speaker": "007"}, "a"),
        ({"speaker": 7}, "b"),
        ({"channel": 1}, "b"),
        ({"distance": 0.25}, "a"),
        ({"distance": {"min": 0.25}}, "ab"),
        ({"distance": {"max": 1, "not": 0.25}}, "c"),
    ],
)
def test_conditions(where, expected):
    assert ids(select([RECORDINGS], where, "sets.mine")) == expected


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ({"rooom": "hall"}, "no column 'rooom'. Did you mean 'room'"),
        ({"room": ["hall", "ofice"]}, "value 'ofice'. Did you mean 'office'"),
        ({"room": {"not": "hal"}}, "value 'hal'"),
        ({"room": {"min": 1}}, "min and max need numbers"),
        ({"room": "office", "speaker": 8}, "no recording meets all"),
    ],
)
def test_a_mistyped_condition_is_refused_instead_of_picking_other_rows(where, message):
    with pytest.raises(InputError, match=f"sets.mine.*{message}"):
        select([RECORDINGS], where, "sets.mine")


def test_joined_sets_hold_a_shared_recording_once_and_keep_all_columns():
    other = from_rows([{"id": "e", "noise": "fan"}, {"id": "d", "speaker": "8"}])
    joined = select([RECORDINGS, other], {}, "sets.mine")
    assert ids(joined) == "abcde"
    assert joined["noise"].to_pylist() == [None] * 4 + ["fan"]


@pytest.mark.parametrize("change", [{"speaker": "9"}, {"path": "other.wav"}])
def test_different_recordings_under_one_id_are_refused(change):
    with pytest.raises(InputError, match="have the same id: d"):
        select([RECORDINGS, from_rows([{"id": "d", "speaker": "8"} | change])], {}, "sets.mine")


def test_a_groups_channels_come_together_and_stay_in_one_shard():
    rows = [{"id": name, "group": group} for name, group in zip("abcdef", "xyxzyx", strict=True)]
    recordings = checked(from_rows(rows), "sheet")
    assert [ids(shard(recordings, number, 4)) for number in range(4)] == ["", "acf", "be", "d"]


def test_a_group_with_two_speakers_is_refused():
    with pytest.raises(InputError, match="several speakers: x"):
        checked(from_rows({"id": name, "speaker": name, "group": "x"} for name in "ab"), "sheet")
