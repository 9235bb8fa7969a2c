import numpy as np
import pyarrow as pa
import pytest
import soundfile

from farvox import audio, tabular
from farvox.data.joining import Joiner
from farvox.data.leaks import refuse_leaks, revealed
from farvox.data.recordings import checked, from_rows, location, with_speakers, without_speakers
from farvox.errors import InputError
from farvox.study import loading


def clips(folder, *described):
    """From each clip's session, seconds and further columns. Every sample of clip n has the value n + 1."""
    rows = []
    for number, (session, seconds, *more) in enumerate(described):
        path = folder / f"{number}.wav"
        soundfile.write(path, np.full(round(seconds * audio.RATE), number + 1, np.int16), audio.RATE)
        row = {"id": f"c{number}", "path": str(path), "session": session, "speaker": "ann"}
        rows.append(row | dict(*more))
    return from_rows(rows)


def join(folder, recordings, seconds=0.5, by=("session",), min_frames=None, shards=1):
    joiner = Joiner("long", seconds, by, min_frames)
    parts = [joiner.write(recordings, folder / f"joined{n}.wav", n, shards) for n in range(shards)]
    return checked(tabular.concatenate(parts), "sets.long")


def samples(joined):
    return [audio.read_channels(*location(row))[0] * audio.FULL_SCALE for row in tabular.rows(joined)]


def heard(joined):
    """The clips in each recording, in their order."""
    return [[int(value) - 1 for value in dict.fromkeys(recording)] for recording in samples(joined)]


def test_neighbours_are_joined_until_they_exceed_the_length_and_the_last_takes_the_rest(tmp_path):
    recordings = clips(tmp_path, *(("a", seconds) for seconds in (0.25, 0.25, 0.1, 0.7, 0.3, 0.3, 0.2)))
    joined = join(tmp_path, recordings)

    assert heard(joined) == [[0, 1, 2], [3], [4, 5, 6]]
    assert [len(recording) for recording in samples(joined)] == [9600, 11200, 12800]
    assert joined["id"].to_pylist() == ["c0-long", "c3-long", "c4-long"]
    assert joined["_origin"].to_pylist() == ["c0", "c3", "c4"]


def test_one_speakers_sessions_stay_apart_and_so_do_clips_without_a_session(tmp_path):
    recordings = clips(tmp_path, ("a", 0.1), ("b", 0.1), (None, 0.1), ("a", 0.1), (None, 0.1))
    assert heard(join(tmp_path, recordings)) == [[0, 3], [1], [2], [4]]


def test_a_session_may_be_several_columns(tmp_path):
    recordings = clips(tmp_path, *(("a", 0.1, {"room": room}) for room in "xyx"))
    assert heard(join(tmp_path, recordings, by=["session", "room"])) == [[0, 2], [1]]


def test_the_minimum_applies_after_joining(tmp_path):
    recordings = clips(tmp_path, ("a", 0.2), ("a", 0.2), ("b", 0.39), ("c", 0.01))
    assert heard(join(tmp_path, recordings)) == [[0, 1], [2], [3]]
    assert heard(join(tmp_path, recordings, min_frames=40)) == [[0, 1]]


def test_hidden_labels_give_the_same_audio_and_no_speaker_column(tmp_path):
    described = [(session, 0.2, {"speaker": f"of {session}"}) for session in "abaaba"]
    recordings = clips(tmp_path, *described)
    labelled = join(tmp_path, recordings)
    expected = heard(labelled)
    hidden = join(tmp_path, without_speakers(recordings), shards=3)

    assert labelled["speaker"].to_pylist() == ["of a", "of b"]
    assert heard(hidden) == expected == [[0, 2, 3, 5], [1, 4]]
    assert "speaker" not in hidden.column_names


def test_only_conditions_that_all_clips_share_are_kept(tmp_path):
    recordings = clips(tmp_path, *(("a", 0.1, {"genre": "song", "speed": speed}) for speed in "xy"))
    (row,) = join(tmp_path, recordings).to_pylist()
    assert (row["speaker"], row["session"], row["genre"], row.get("speed")) == ("ann", "a", "song", None)


def test_channels_are_joined_side_by_side_and_count_once(tmp_path):
    recordings = clips(tmp_path, *(("a", 0.2, {"group": group}) for group in "xxyyzzw"))
    joined = join(tmp_path, recordings, seconds=0.3)

    assert heard(joined) == [[0, 2, 4], [1, 3, 5], [6]]
    assert joined["group"].to_pylist() == ["x-long", "x-long", "w-long"]


def test_an_unreadable_clip_is_left_out_by_name(tmp_path, caplog):
    recordings = clips(tmp_path, *[("a", 0.1)] * 3)
    (tmp_path / "1.wav").write_text("not audio")
    assert heard(join(tmp_path, recordings)) == [[0, 2]]
    assert "1.wav: cannot be decoded" in caplog.text


def test_a_session_of_several_speakers_or_an_unknown_column_is_refused(tmp_path):
    recordings = clips(tmp_path, ("a", 0.1), ("b", 0.1), ("b", 0.1, {"speaker": "bo"}))
    with pytest.raises(InputError, match=r"sets\.long\.join: these sessions have several speakers: b;"):
        join(tmp_path, recordings)
    with pytest.raises(InputError, match="Did you mean 'session'"):
        join(tmp_path, recordings, by=["sesion"])


def test_joining_by_speaker_is_refused_on_loading():
    config = {
        "corpora": {"made": {"voices": {"speakers": 2, "utterances": 2}}},
        "sets": {"long": {"from": "made", "join": {"by": ["session", "Speaker"]}}},
    }
    with pytest.raises(InputError, match="joining by speaker would leak"):
        loading.load(config, ["study.yaml"])


@pytest.mark.parametrize("place", range(3))
def test_a_trial_speaker_is_caught_in_any_clip_of_a_hidden_set_joined_twice(tmp_path, place):
    speakers = ["bo" if number == place else "ann" for number in range(3)] + ["bo", "cy"]
    corpus = with_speakers(clips(tmp_path, *((session, 0.2) for session in "aaabc")), pa.array(speakers))
    (tmp_path / "again").mkdir()
    joined = join(tmp_path / "again", join(tmp_path, without_speakers(corpus[:3])))

    refuse_leaks({"long": revealed(joined, [corpus])}, {"eval": corpus[4:]})
    with pytest.raises(InputError, match=r"share speakers: bo$"):
        refuse_leaks({"long": revealed(joined, [corpus])}, {"eval": corpus[3:]})


def test_an_unlabelled_clip_is_known_inside_a_joined_recording_on_either_side(tmp_path):
    corpus = without_speakers(clips(tmp_path, *((session, 0.2) for session in "aabbb")))
    joined = join(tmp_path, corpus, shards=2)

    refuse_leaks({"long": joined[:1]}, {"eval": corpus[2:]})
    with pytest.raises(InputError, match=r"share recordings: c2-long$"):
        refuse_leaks({"long": joined}, {"eval": corpus[4:]})
    with pytest.raises(InputError, match=r"share recordings: c4$"):
        refuse_leaks({"train": corpus[4:]}, {"eval": joined})


@pytest.mark.parametrize("seed", range(8))
def test_every_clip_is_used_once_within_its_session_at_any_shard_count(tmp_path, seed):
    rng = np.random.default_rng(seed)
    described = [("abc"[rng.integers(3)], rng.choice([0.01, 0.02, 0.06])) for _ in range(2 * seed + 1)]
    recordings = clips(tmp_path, *described)
    runs = heard(join(tmp_path, recordings, seconds=0.045))

    assert sorted(clip for run in runs for clip in run) == list(range(len(described)))
    assert heard(join(tmp_path, recordings, seconds=0.045, shards=4)) == runs
    for run in runs:
        (session,) = {described[clip][0] for clip in run}
        is_whole_session = len(run) == sum(other == session for other, _ in described)
        assert is_whole_session or sum(described[clip][1] for clip in run) > 0.045
