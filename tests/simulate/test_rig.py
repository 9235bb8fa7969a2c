import itertools
from collections import Counter, defaultdict

import numpy as np
import pytest
import soundfile

from farvox.audio import RATE
from farvox.data.recordings import checked, from_rows, shard
from farvox.data.rendered import write_audio
from farvox.errors import InputError
from farvox.simulate.rig import Rig, render, room_number
from farvox.simulate.voices import generate_voices
from simulate.measures import decibels, equal_error_rate, statistics

ALL = [0.25, 1, -1.5, 3, 5]
TONE = 0.1 * np.sin(2 * np.pi * 500 * np.arange(RATE) / RATE)


@pytest.fixture(scope="module")
def phrases(tmp_path_factory):
    spoken = (pair for pair in generate_voices("v", 1, 30, 8) if pair[0]["content"] == "phrase")
    return write_audio(tmp_path_factory.mktemp("voices") / "audio.wav", spoken)


def stored(folder, columns=(), **sounds):
    for name, samples in sounds.items():
        soundfile.write(folder / f"{name}.wav", samples, RATE)
    return from_rows({"id": name, "path": str(folder / f"{name}.wav"), **dict(columns)} for name in sounds)


def strongest_hertz(samples):
    return np.abs(np.fft.rfft(samples[:RATE], RATE)).argmax()


def test_shards_in_any_order_give_the_same_takes_and_another_seed_does_not(phrases):
    def takes(tables, seed):
        rig = Rig(ALL, 2, 2, 2)
        return {row["id"]: (row, x.tobytes()) for t in tables for row, x in render(t, None, rig, "far", seed)}

    few = phrases[:6]
    whole = takes([few], 1)
    assert len(whole) == 6 * 2 * 9
    assert whole == takes([shard(few, 1, 2), shard(few, 0, 2)], 1)
    assert not {x for _, x in whole.values()} & {x for _, x in takes([few], 2).values()}


def test_rows_name_the_conditions_and_keep_their_origin(phrases, tmp_path):
    table = write_audio(tmp_path / "far.wav", render(phrases[:1], None, Rig(ALL, None, 3, 2), "far off", 1))
    rows = table.to_pylist()
    assert checked(table, "far").to_pylist() == rows
    assert Counter((row["device"], row["distance"]) for row in rows) == {("phone", "0.25"): 3} | {
        ("array", distance): 12 for distance in ("1", "-1.5", "3", "5")
    }
    assert {row["visit"]: row["noise"] for row in rows} == {"S": "quiet", "T": "fan", "F": "fan and TV"}
    assert [row["id"] for row in rows if row["group"] == "v-1-1-far_off-T-3m"] == [
        f"v-1-1-far_off-T-3m-{microphone}" for microphone in "1234"
    ]
    for column in ("speaker", "gender", "content", "_origin", "_source"):
        assert set(table[column].to_pylist()) == {phrases[column][0].as_py()}


def test_positions_visits_and_speeds_are_drawn_evenly_and_speed_sets_duration(phrases):
    seconds = {row["id"]: row["end"] - row["start"] for row in phrases.to_pylist()}
    counts = Counter()
    for row, samples in render(phrases, None, Rig(ALL, 1, 1, 1), "far", 1):
        speed = {"slow": 0.8, "normal": 1, "fast": 1.25}[row["speed"]]
        assert len(samples) / RATE == pytest.approx(seconds[row["_origin"]] / speed + 0.1, abs=1e-3)
        if row["microphone"] == "4":
            counts.update([row["distance"], row["visit"], row["speed"]])
    assert [counts[key] for key in ("1", "-1.5", "3", "5")] == pytest.approx([30] * 4, abs=14)
    assert [counts[key] for key in ("S", "T", "F", "slow", "normal", "fast")] == pytest.approx(
        [40] * 6, abs=15
    )


def test_sharing_a_room_says_nothing_about_sharing_a_speaker():
    rig = Rig(ALL, None, 3, 4)
    quiet, noisy = (
        np.array([room_number({"speaker": f"s{n}"}, visit, rig, "far", 1) for n in range(4000)])
        for visit in "SF"
    )
    assert np.mean(quiet == noisy) == pytest.approx(0.25, abs=0.025)
    assert np.mean(quiet[1:] == noisy[:-1]) == pytest.approx(0.25, abs=0.025)


def test_each_visit_is_noisier_than_the_last_and_self_noise_is_independent(tmp_path):
    late = stored(tmp_path, late=np.pad(TONE, (4 * RATE, 0)))
    before = defaultdict(list)
    for row, samples in render(late, None, Rig([3], None, 3, 1), "far", 1):
        before[row["visit"]].append(samples[: 3 * RATE])
    quiet, fan, both = (decibels(before[visit]) for visit in "STF")
    assert quiet == pytest.approx(-72, abs=0.2)
    assert fan == pytest.approx(-53, abs=3)
    assert both - fan == pytest.approx(4, abs=2.5)
    assert np.corrcoef(before["S"]) == pytest.approx(np.eye(4), abs=0.03)


def test_verification_error_grows_with_distance_and_noise(phrases):
    sides = defaultdict(list)
    for row, samples in render(phrases, None, Rig([0.25, 1, 5], None, 3, 6), "far", 1):
        if row["microphone"] == "1" and (row["utterance"] in "12") == (row["device"] == "phone"):
            sides[row["distance"], row["visit"]].append((row["speaker"], statistics(samples)))
    errors = {key: equal_error_rate(sides["0.25", "S"], sides[key]) for key in itertools.product("15", "STF")}
    assert errors["1", "S"] < 0.15
    assert all(errors["5", visit] > errors["1", visit] + 0.01 for visit in "STF")
    assert all(errors[distance, "F"] > errors[distance, "S"] + 0.02 for distance in "15")


def test_given_noise_is_played_and_looped(tmp_path):
    late = stored(tmp_path, late=np.pad(TONE, (2 * RATE, 0)))
    whistle = stored(tmp_path, whistle=0.3 * np.sin(2 * np.pi * np.arange(800) / 8))
    found = {row["visit"]: x for row, x in render(late, whistle, Rig([0.25], None, 3, 1), "far", 1)}
    assert strongest_hertz(found["T"]) == strongest_hertz(found["F"]) == 2000


def test_silent_or_unreadable_noise_is_an_error_naming_the_file(phrases, tmp_path):
    noises, rig = stored(tmp_path, hum=np.zeros(RATE)), Rig([1], None, 3, 1)
    with pytest.raises(InputError, match=r"hum\.wav: is silent"):
        list(render(phrases[:1], noises, rig, "far", 1))
    (tmp_path / "hum.wav").write_text("not audio")
    with pytest.raises(InputError, match=r"hum\.wav: cannot be decoded"):
        list(render(phrases[:1], noises, rig, "far", 1))


def test_silent_or_unreadable_speech_is_skipped_with_a_warning(tmp_path, caplog):
    recordings = stored(tmp_path, gone=TONE, silent=0 * TONE, good=TONE)
    (tmp_path / "gone.wav").unlink()
    assert [row["_origin"] for row, _ in render(recordings, None, Rig([0.25], None, 1, 1), "far", 1)] == [
        "good"
    ]
    assert "gone.wav: no such file" in caplog.text
    assert "silent.wav: is silent" in caplog.text


@pytest.mark.parametrize("in_one_file", [True, False])
def test_the_loudest_channel_is_played(tmp_path, in_one_file):
    faint = 0.01 * np.sin(np.arange(RATE))
    files = {"both": np.stack([faint, TONE], axis=1)} if in_one_file else {"left": faint, "right": TONE}
    recordings = stored(tmp_path, {"group": "one"}, **files)
    ((_, samples),) = render(recordings, None, Rig([0.25], None, 1, 1), "far", 1)
    assert strongest_hertz(samples) == 500


@pytest.mark.parametrize(
    ("rig", "cause"),
    [(Rig([1, 7], None, 1, 1), r"distances are \[1, 7\]"), (Rig([1], None, 4, 1), "visits is 4")],
)
def test_impossible_settings_are_errors(phrases, rig, cause):
    with pytest.raises(InputError, match=cause):
        list(render(phrases, None, rig, "far", 1))
