import pytest

from farvox.data.leaks import refuse_leaks
from farvox.data.recordings import from_rows
from farvox.data.sets import select
from farvox.errors import InputError
from farvox.sources import sheet


def read(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return from_rows(sheet.read(path))


def test_a_speaker_on_both_sides_of_one_sheet_is_refused(tmp_path):
    text = "path,speaker,split\n1.wav,ann,train\n2.wav,bo,train\n3.wav,bo,eval\n4.wav,cy,dev\n"
    recordings = read(tmp_path / "all.csv", text)
    train, dev, evaluation = (
        select([recordings], {"split": name}, name) for name in ("train", "dev", "eval")
    )
    refuse_leaks({"train": train}, {"dev": dev})
    with pytest.raises(InputError, match=r"but\n  set 'train' and trials 'eval' share speakers: bo$"):
        refuse_leaks({"train": train}, {"dev": dev, "eval": evaluation})


def test_a_speaker_in_two_sheets_is_refused(tmp_path):
    train = read(tmp_path / "one/sheet.csv", "path,speaker\n1.wav,ann\n2.wav,bo\n")
    tested = read(tmp_path / "two/sheet.csv", "path,speaker\n1.wav,bo\n2.wav,cy\n")
    with pytest.raises(InputError, match=r"share speakers: bo$"):
        refuse_leaks({"train": train}, {"eval": tested})


def test_an_unlabelled_recording_is_known_by_its_file(tmp_path):
    domain = read(tmp_path / "one/sheet.csv", "id,path\nmine,1.wav\nother,2.wav\n")
    refuse_leaks({"domain": domain}, {"eval": read(tmp_path / "two/sheet.csv", "path\n1.wav\n")})
    with pytest.raises(InputError, match=r"share recordings: mine$"):
        refuse_leaks({"domain": domain}, {"eval": read(tmp_path / "two/sheet.csv", "path\n../one/1.wav\n")})
