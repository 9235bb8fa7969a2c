import pytest

from farvox.data import columns
from farvox.data.recordings import from_rows
from farvox.data.trial_files import read_trials
from farvox.data.trials import Trials
from farvox.errors import InputError

IDS = ["a", "b", "007", "7", "NA", "说话", "id1/clip/00001", "test"]
RECORDINGS = from_rows(
    [{"id": name} for name in IDS] + [{"id": f"array_{k}", "group": "array"} for k in "01"]
)
TIDY = "a b target\n007 NA nontarget\n说话 a nontarget\n"
EXPECTED = [(["a"], ["b"], True), (["007"], ["NA"], False), (["说话"], ["a"], False)]


def read(folder, text, name="list.txt", models=None):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    (folder / "models").write_text(models or "")
    return read_trials(folder / name, RECORDINGS, models and folder / "models")


def meaning(trials):
    """Each trial's enrolment recordings, test recordings and label."""
    rows = trials.members.to_pylist()
    ids = [[row["id"] for row in rows if row["_side"] == side] for side in range(len(trials.names))]
    labels = [None] * len(trials) if trials.is_target is None else trials.is_target
    return [(ids[e], ids[t], label) for e, t, label in zip(trials.enrol, trials.test, labels, strict=True)]


SAVED = {
    "kaldi.txt": TIDY,
    "voxceleb.txt": "1 a.wav b.wav\n0 007.wav NA.wav\n0 说话.wav a.wav\n",
    "nist.txt": "a b tgt\n007 NA imp\n说话 a imp\n",
    "capitals.txt": "a b TRUE\n007 NA False\n说话 a FALSE\n",
    "pandas.txt": "a b 1.0\n007 NA 0.0\n说话 a 0.0\n",
    "windows.txt": "\ufeff" + TIDY.replace("\n", "\r\n"),
    "old mac.txt": ("enrol test label\n" + TIDY).replace("\n", "\r"),
    "unfinished.txt": TIDY.strip(),
    "blank lines.txt": "\n \n" + TIDY.replace("\n", "\n\n\n\n\n\n \n"),
    "aligned.txt": "\ufeff" + TIDY.replace(" ", "   ").replace("\n", " \n "),
    "pasted.txt": TIDY.replace(" ", "\N{NO-BREAK SPACE}"),
    "header.tsv": ("modelid segmentid targettype\n" + TIDY).replace(" ", "\t"),
    "commas.csv": "\ufeff" + ("Enrol Test Label\n" + TIDY).replace(" ", ","),
    "semicolons.CSV": (TIDY + "  \n").replace(" ", ";"),
    "quoted.csv": '"a", "b", 1\n"007", "NA", 0\n"说话", "a", 0\n',
}


@pytest.mark.parametrize("block_bytes", [4, 1 << 20])
@pytest.mark.parametrize("name", SAVED)
def test_lists_as_people_save_them(tmp_path, monkeypatch, name, block_bytes):
    monkeypatch.setattr(columns, "BLOCK_BYTES", block_bytes)
    assert meaning(read(tmp_path, SAVED[name], name)) == EXPECTED


def test_a_first_trial_is_not_taken_for_a_header(tmp_path):
    assert meaning(read(tmp_path, "test a\n7 007\n")) == [(["test"], ["a"], None), (["7"], ["007"], None)]


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("wav/id1/clip/00001.WAV", ["id1/clip/00001"]),
        ("array", ["array_0", "array_1"]),
        ("array_{}.wav", ["array_0", "array_1"]),
        ("array_1.wav", ["array_1"]),
    ],
)
def test_names_are_traced_to_recordings_and_kept_for_the_scores(tmp_path, name, ids):
    trials = read(tmp_path, f"a {name}\n")
    assert meaning(trials) == [(["a"], ids, None)]
    trials.write_key(tmp_path / "key")
    assert (tmp_path / "key").read_text() == f"a {name}\n"


@pytest.mark.parametrize("models", ["m a array\n", "m a,array\n", "m a\nm array\nm a\n"])
def test_enrolment_models(tmp_path, models):
    assert meaning(read(tmp_path, "m b 1\n", models=models)) == [(["a", "array_0", "array_1"], ["b"], True)]


def test_a_test_recording_is_never_taken_for_the_model_of_the_same_name(tmp_path):
    assert meaning(read(tmp_path, "7 007\n", models="7 a\n007 007\n")) == [(["a"], ["007"], None)]
    with pytest.raises(InputError, match=r"models: rename .*: 7$"):
        read(tmp_path, "7 7\n", models="7 a b\n")


def test_a_list_survives_storing_and_is_written_in_kaldis_form(tmp_path, monkeypatch):
    monkeypatch.setattr(columns, "BLOCK_LINES", 2)
    read(tmp_path, SAVED["nist.txt"]).save(tmp_path / "pairs", tmp_path / "members")
    loaded = Trials.load(tmp_path / "pairs", tmp_path / "members")
    assert meaning(loaded) == EXPECTED
    loaded.write_key(tmp_path / "key")
    assert (tmp_path / "key").read_text() == TIDY


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\n", "is empty"),
        ("a,b,target\n", "expected two names a line"),
        ("a b target 0.5\n", "expected two names a line"),
        ("a b target\n\na b\n", "line 3: 2 words, where the first line has 3"),
        ("enrol test label\na b target\n\na 7 traget\n", "line 4: 'traget' is not a label"),
        ("test enrol label\nb a 1\n", "the enrolment column must come before the test column"),
        ("1 a 0\n", "both the first and the last column could be the label"),
        ("a ghost\nphantom.wav b\n", "not in its sets: phantom.wav, ghost"),
        ("enrol/a.wav test/a.wav\n", "only one recording for both 'enrol/a.wav' and 'test/a.wav'"),
        (TIDY.encode("utf-16"), "not UTF-8"),
        (b"a b\n" * 5000 + "说话 a\n".encode("gbk"), "not UTF-8"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_list_is_refused_with_its_name_and_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=f"list.txt.*{message}"):
        read(tmp_path, text)
