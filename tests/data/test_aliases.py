import logging

import pytest

from farvox.data.aliases import Aliases, resolve_aliases
from farvox.data.leaks import refuse_leaks
from farvox.data.recordings import from_rows
from farvox.errors import InputError

KNOWN = ["himia/SV1", "himia/SV2", "himia/SV3", "ffsvc/0541", "ffsvc/0141", "libri/19", "other/19", "ann"]
TESTED = ["ffsvc/0141"]


def resolve(folder, text, known=KNOWN):
    (folder / "aliases.txt").write_text(text)
    return resolve_aliases(folder / "aliases.txt", known, TESTED)


def table(*speakers):
    return from_rows({"id": str(number), "speaker": speaker} for number, speaker in enumerate(speakers))


@pytest.mark.parametrize(
    ("text", "excluded"),
    [
        ("himia/SV1 ffsvc/0141", ["himia/SV1"]),
        ("\ufeffHIMIA\tFFSVC\r\n\r\nSV1,0141 # SV2\r\n", ["himia/SV1"]),
        ("SV1 0900", ["himia/SV1"]),
        ("SV1\nSV2", ["himia/SV1", "himia/SV2"]),
        ("SV1 ann\nSV2 0141\nann SV2", ["ann", "himia/SV1", "himia/SV2"]),
        ("SV1 0541", []),
    ],
)
def test_whoever_may_be_a_trial_speaker_is_excluded(tmp_path, text, excluded):
    assert resolve(tmp_path, text).excluded == excluded


def test_training_loses_the_excluded_and_has_one_name_a_person(tmp_path, caplog):
    resolve(tmp_path, "SV1 0141\nSV3 0541").save(tmp_path / "aliases.json")
    recordings = table("himia/SV1", "himia/SV2", "himia/SV3", None, "himia/SV1", "ffsvc/0541")
    with caplog.at_level(logging.INFO):
        kept = Aliases.load(tmp_path / "aliases.json").apply(recordings)
    assert kept["id"].to_pylist() == ["1", "2", "3", "5"]
    assert kept["speaker"].to_pylist() == ["himia/SV2", "ffsvc/0541", None, "ffsvc/0541"]
    assert "1 speakers (2 recordings)" in caplog.text


def test_aliases_do_not_hide_a_trial_speaker_in_training(tmp_path):
    kept = resolve(tmp_path, "SV1 0141").apply(table("ffsvc/0141", "ann"))
    with pytest.raises(InputError, match="ffsvc/0141"):
        refuse_leaks({"train": kept}, {"dev": table("ffsvc/0141")})


def test_a_set_with_nobody_left_is_an_error(tmp_path):
    with pytest.raises(InputError, match="every speaker"):
        resolve(tmp_path, "SV1").apply(table("himia/SV1"))


def test_an_ambiguous_name_is_an_error(tmp_path):
    with pytest.raises(InputError, match=r"line 2: '19' is ambiguous.*libri/19, other/19"):
        resolve(tmp_path, "SV1\n19 SV2")
    with pytest.raises(InputError, match="/SV1, himia/SV1"):
        resolve(tmp_path, "SV1", [*KNOWN, "SV1"])
    assert resolve(tmp_path, "/SV1", [*KNOWN, "SV1"]).excluded == ["SV1"]


@pytest.mark.parametrize("text", ["", "SV1:0141\nx y"])
def test_a_file_that_matches_nobody_is_an_error(tmp_path, text):
    with pytest.raises(InputError, match=r"aliases\.txt: names no speaker"):
        resolve(tmp_path, text)
