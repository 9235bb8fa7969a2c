import numpy as np
import pytest

from farvox.data.recordings import from_rows
from farvox.study.schema import defaults
from farvox.training.batches import Feed
from farvox.training.crops import Crop, StoredCrops, place
from farvox.training.examples import Examples
from farvox.training.schedule import Schedule
from networks import speakers_set


def schedule(**settings):
    return Schedule(**defaults("system", training=settings)["training"])


def test_a_short_utterance_is_repeated_to_length(tmp_path):
    entries = Examples.of("set", *speakers_set(tmp_path), held_out=0, seed=0, by_speaker=True).entries
    (crop,), frames = StoredCrops(entries)([Crop(0, 0, 7, ())], 400).values, entries.frames[0]
    np.testing.assert_array_equal(crop[frames:], crop[:-frames])
    np.testing.assert_array_equal(np.sort(crop[:frames], 0), np.sort(entries.matrix(0), 0))


def test_segments_stay_inside_and_overlap_only_where_the_utterance_is_too_short():
    rng = np.random.default_rng(0)
    for available, length, segments in rng.integers([1, 1, 1], [400, 120, 5], (2000, 3)):
        firsts = sorted(place(available, length, segments, rng))
        assert len(firsts) == segments
        assert 0 <= firsts[0] <= firsts[-1] <= max(available - length, 0)
        covered = {frame for first in firsts for frame in range(first, min(first + length, available))}
        assert len(covered) == min(available, segments * length)


def test_renaming_speakers_changes_a_sets_digest(tmp_path):
    recordings, features = speakers_set(tmp_path)
    renamed = from_rows(row | {"speaker": row["speaker"] + "x"} for row in recordings.to_pylist())
    old, new = (Examples.of("set", rows, features, 0, 0, by_speaker=True) for rows in (recordings, renamed))
    np.testing.assert_array_equal(old.labels, new.labels)
    assert old.digest() != new.digest()


def test_held_out_utterances_and_their_copies_are_never_trained_on(tmp_path):
    recordings, features = speakers_set(tmp_path)
    rows = recordings.to_pylist()
    copies = from_rows(row | {"_origin": rows[number // 2 * 2]["id"]} for number, row in enumerate(rows))
    examples = Examples.of("set", copies, features, held_out=0.25, seed=0, by_speaker=True)
    assert examples.is_held_out.sum() == len(rows) // 4
    np.testing.assert_array_equal(examples.is_held_out[::2], examples.is_held_out[1::2])

    feed = Feed(examples, StoredCrops(examples.entries), schedule(batch=2), seed=0)
    seen = {entry for step in range(len(rows)) for entry in feed.entries(step)}
    assert seen == set(np.flatnonzero(~examples.is_held_out))


def test_the_rate_falls_exponentially_from_first_to_last():
    rates = [schedule().rate(step, total=3) for step in range(3)]
    assert rates == pytest.approx([1e-3, 10**-3.5, 1e-4])
