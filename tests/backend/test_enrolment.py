from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from backend.builders import embedded, score, trials_of, voices
from farvox.backend.enrolment import with_copies
from farvox.backend.fitting import add_cohort, fit_backend
from farvox.backend.quality import measure_quality
from farvox.backend.scoring import score_trials
from farvox.errors import InputError

A, B, C, *COPIES = voices("s", [8]).values()
ORIGINALS = {"a": A, "b": B, "c": C}


@pytest.fixture(scope="module")
def backend(tmp_path_factory):
    train = embedded(tmp_path_factory.mktemp("fit"), "train", voices("t", [5] * 40))
    return add_cohort(fit_backend(train, "plda", 12, 10), train, 20)


def with_column(table, name, values):
    return table.set_column(table.column_names.index(name), name, pa.array(values, table[name].type))


def augmented(folder, backend, tested, copies, pairs, models=None):
    trials = trials_of(folder, tested, pairs, models)
    return score_trials(backend, *with_copies(trials, tested.embeddings, copies))


def test_copies_join_an_enrolment_as_the_same_utterance_and_never_join_a_test(tmp_path, backend):
    wet = embedded(tmp_path, "wet", {"a-wet": COPIES[0], "b-wet": COPIES[1], "c-wet": COPIES[2]})
    loud = embedded(tmp_path, "loud", {"a-loud": COPIES[3], "a-loud-1": COPIES[4], "b-loud": "is silent"})
    pairs, tested = [("a", "b"), ("b", "a"), ("both", "c")], embedded(tmp_path, "tested", ORIGINALS)
    scores = augmented(tmp_path, backend, tested, [wet, loud], pairs, {"both": ["a", "b"]})

    means = {"a+": (A + COPIES[0] + COPIES[3] + COPIES[4]) / 4, "b+": (B + COPIES[1]) / 2}
    by_hand, pairs = embedded(tmp_path, "hand", ORIGINALS | means), [("a+", "b"), ("b+", "a"), ("both", "c")]
    assert scores == pytest.approx(score(tmp_path, backend, by_hand, pairs, {"both": ["a+", "b+"]}), abs=1e-3)


def test_a_copy_of_the_test_stays_out_even_if_both_sides_have_one_origin(tmp_path, backend):
    tested = embedded(tmp_path, "tested", ORIGINALS)
    wet = embedded(tmp_path, "wet", {"a-wet": A, "b-wet": B, "c-wet": C})
    tested, wet = (
        replace(one, recordings=with_column(one.recordings, "_origin", ["spoken"] * 3))
        for one in (tested, wet)
    )
    expected = score(tmp_path, backend, tested, [("a", "b")])
    assert augmented(tmp_path, backend, tested, [wet], [("a", "b")]) == pytest.approx(expected, abs=1e-3)


def test_missing_copies_are_refused_and_a_copy_does_not_stand_in_for_silence(tmp_path, backend):
    tested = embedded(tmp_path, "tested", ORIGINALS | {"quiet": "is silent"})
    wet = embedded(tmp_path, "wet", {"a-wet": COPIES[0], "quiet-wet": COPIES[1]})
    namesakes = replace(wet, recordings=with_column(wet.recordings, "_source", ["another corpus"] * 2))
    for copies, enrolment, message in [
        (wet, "b", "wet has no copy of the enrolments b"),
        (namesakes, "a", "wet has no copy of the enrolments a"),
        (replace(wet, embeddings=wet.embeddings.slice(1)), "a", "no copy in wet has an embedding"),
        (wet, "quiet", "quiet: is silent"),
    ]:
        with pytest.raises(InputError, match=message):
            augmented(tmp_path, backend, tested, [copies], [(enrolment, "c")])


def test_quality_is_measured_for_each_side(tmp_path, backend):
    tested = embedded(tmp_path, "tested", ORIGINALS | {"d": COPIES[0]}, groups={"a": "array", "b": "array"})
    trials = trials_of(tmp_path, tested, [("model", "d")], {"model": ["array", "c"]})
    with pytest.raises(InputError, match="do not say how much speech"):
        measure_quality(backend, trials, with_column(tested.embeddings, "frames", [None] * 4), ["duration"])
    index = with_column(tested.embeddings, "frames", [100, 120, 50, 70])
    quality = measure_quality(backend, trials, index, ["duration", "magnitude", "cohort"])
    model, test = (quality.slice(side[0], 1).to_pylist()[0] for side in (trials.enrol, trials.test))
    assert np.exp([model["duration"], test["duration"]]) == pytest.approx([110 + 50, 70], rel=1e-5)
    assert np.exp(model["magnitude"]) == pytest.approx(np.linalg.norm((A + B) / 4 + C / 2), rel=1e-5)

    members = {f"m{number}": member for number, member in enumerate(backend.cohort.members)}
    everyone = embedded(tmp_path, "everyone", members | {"d": COPIES[0]})
    scores = score(tmp_path, replace(backend, cohort=None), everyone, [(name, "d") for name in members])
    assert test["cohort"] == pytest.approx(np.sort(scores)[-20:].mean(), abs=1e-3)
