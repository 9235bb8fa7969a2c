import os

import pytest

from farvox.errors import InputError
from farvox.sources import folder, kaldi_folder
from farvox.sources.rows import stamp


def with_files(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    return root


def test_a_folders_audio_is_listed_in_order_with_its_top_folder_as_speaker(tmp_path):
    audio = ["张 三/day 1/a.WAV", "007/b.flac", "007/a.1.opus", "loose.mp3"]
    clutter = ["007/notes.txt", "007/._b.flac", ".trash/c.wav"]
    root = with_files(tmp_path, dict.fromkeys(audio + clutter, ""))
    assert [(row["id"], row.get("speaker"), row["path"]) for row in folder.read(root)] == [
        ("loose", None, f"{root}/loose.mp3"),
        ("007/a.1", "007", f"{root}/007/a.1.opus"),
        ("007/b", "007", f"{root}/007/b.flac"),
        ("张_三/day_1/a", "张 三", f"{root}/张 三/day 1/a.WAV"),
    ]


def test_linked_folders_are_followed_but_not_in_circles(tmp_path):
    with_files(tmp_path, {"root/a/1.wav": "", "elsewhere/2.wav": ""})
    (tmp_path / "root/b").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "root/a/up").symlink_to(tmp_path / "root")
    assert [row["id"] for row in folder.read(tmp_path / "root")] == ["a/1", "b/2"]


def test_replacing_a_file_changes_its_stamp(tmp_path):
    row = {"path": str(with_files(tmp_path, {"a.wav": "one"}) / "a.wav")}
    before = stamp(row)
    assert stamp(row) == before
    os.utime(with_files(tmp_path, {"a.wav": "two"}) / "a.wav", (1, 1))
    assert stamp(row) != before


@pytest.mark.parametrize(
    "saved",
    [str, lambda text: "\ufeff" + text.replace("\n", " \r\n\r\n"), lambda text: text.replace(" ", "\t", 1)],
    ids=["plain", "Windows", "tabs"],
)
def test_a_kaldi_folder_gives_speakers_and_conditions(tmp_path, saved):
    files = {
        "wav.scp": "007 audio/录音 1.wav\n",
        "utt2spk": "007 01\n",
        "spk2utt": "01 007\n",
        "spk2gender": "01 f\n",
        "utt2room": "007 big hall\n",
        "utt2spk.bak": "broken\n",
    }
    (row,) = kaldi_folder.read(with_files(tmp_path, {name: saved(text) for name, text in files.items()}))
    conditions = {"speaker": "01", "gender": "f", "room": "big hall"}
    assert row == {"id": "007", "group": "007", "path": "audio/录音 1.wav"} | conditions


def test_segments_give_times_and_channels(tmp_path):
    files = {"wav.scp": "r a.wav\n", "segments": "u r 0.00 1.50\nv r 2 -1.000 1\n"}
    assert list(kaldi_folder.read(with_files(tmp_path, files))) == [
        {"id": "u", "group": "u", "path": "a.wav", "start": 0, "end": 1.5},
        {"id": "v", "group": "v", "path": "a.wav", "start": 2, "channel": 1},
    ]


def test_a_kaldi_folder_without_audio_still_gives_speakers(tmp_path):
    rows = kaldi_folder.read(with_files(tmp_path, {"utt2spk": "u a\n"}))
    assert list(rows) == [{"id": "u", "group": "u", "speaker": "a"}]


def test_a_command_in_wav_scp_is_refused_and_not_run(tmp_path):
    with_files(tmp_path, {"wav.scp": f"a a.wav\nb touch {tmp_path}/ran | \n"})
    with pytest.raises(InputError, match=r"wav\.scp, recording b: .* is a command"):
        list(kaldi_folder.read(tmp_path))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "utt2spk: No such file"),
        ({"wav.scp": "a a.wav\na b.wav\n"}, "wav.scp, line 2: 'a' is listed twice"),
        ({"wav.scp": "a a.wav\n", "utt2spk": "a\n"}, "utt2spk, line 1: 'a' has no value"),
        ({"wav.scp": "a a.wav\n", "segments": "u b 0 1\n"}, "line 1: recording 'b' is not in wav.scp"),
        ({"wav.scp": "a a.wav\n", "segments": "u a 0\n"}, "line 1: expected utterance, recording, start"),
    ],
)
def test_a_fault_in_a_kaldi_folder_is_named(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        list(kaldi_folder.read(with_files(tmp_path, files)))
