import numpy as np
import pytest

from farvox.data import columns
from farvox.data.recordings import from_rows
from farvox.data.score_files import read_scores, write_scores
from farvox.data.trial_files import read_trials
from farvox.errors import InputError


@pytest.fixture
def trials(tmp_path, monkeypatch):
    monkeypatch.setattr(columns, "BLOCK_BYTES", 10)
    (tmp_path / "list").write_text("a bc\nab c\nbc a\n")
    return read_trials(tmp_path / "list", from_rows({"id": name} for name in ("a", "ab", "bc", "c")))


def read(folder, trials, text):
    (folder / "scores").write_text(text)
    return read_scores(folder / "scores", trials).tolist()


def test_scores_are_written_in_the_lists_order_and_read_back_exactly(tmp_path, trials):
    scores = np.float32([0.25, -1e-12, 123456.79])
    write_scores(tmp_path / "scores", trials, scores)
    assert (tmp_path / "scores").read_text() == "a bc 0.25\nab c -1e-12\nbc a 123456.79\n"
    assert np.array_equal(read_scores(tmp_path / "scores", trials), scores)


@pytest.mark.parametrize(
    "text",
    [
        "ab c 2\nbc a 3\na bc 1\n",
        "a bc 1\nab c 2\nbc a 3\nc a 9\nx y 8\nx z 7\n",
        "a bc 1\na bc 1\nab c 2\nbc a 3\n",
        "enrol\ttest\tscore\r\na\tbc\t+1.0\r\nab\tc\t2.\r\nbc\ta\t.3E1\r\n",
    ],
    ids=["shuffled", "with other trials", "with a repeat", "from a spreadsheet"],
)
def test_each_score_finds_its_pair_even_where_joined_names_are_equal(tmp_path, trials, text):
    assert read(tmp_path, trials, text) == [1, 2, 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a bc 1\nbc a 3\n", "no score for 1 trials, such as ab c"),
        ("a bc 1\nab c 2\n", "no score for 1 trials, such as bc a"),
        ("a bc 1\nab c 2\n\nbc a nan\n", "line 4: the score is nan"),
        ("a bc -inf\nab c 2\nbc a 3\n", "line 1: the score is -inf"),
        ("a bc 1\nab c 2,5\nbc a 3\n", "'2,5'"),
        ("a bc 1\nab c 2\nbc a 3\na bc 4\n", "line 4: this trial already has another score"),
        ("1\n2\n3\n", "expected `enrol test score`"),
    ],
)
def test_a_faulty_score_file_is_refused_with_its_name_and_the_cause(tmp_path, trials, text, message):
    with pytest.raises(InputError, match=f"scores.*{message}"):
        read(tmp_path, trials, text)
