import itertools

import numpy as np
import pytest

from farvox.data.recordings import from_rows
from farvox.data.sets import select
from farvox.data.trial_rules import Rules, generate_trials
from farvox.errors import InputError

ROWS = [
    {
        "id": f"{speaker}-{take}-{device}-{channel}",
        "group": f"{speaker}-{take}-{device}",
        "_origin": f"{speaker}-{take}",
        "speaker": str(speaker),
        "gender": "fm"[speaker % 2],
        "visit": str(take // 2),
        "device": device,
    }
    for speaker, take in itertools.product(range(6), range(4))
    for device, channel in (("phone", 0), ("array", 0), ("array", 1))
]
UTTERANCES = {row["group"]: row for row in ROWS}
BOTH = ["phone", "array"]


def generate(rules, enrol="phone", test="array", seed=0):
    sides = (select([from_rows(ROWS)], {"device": device}, "set") for device in (enrol, test))
    return generate_trials(*sides, rules, np.random.default_rng(seed), "trials.mine")


def listed(trials):
    names = trials.names.to_pylist()
    return [
        (names[e], names[t], y) for e, t, y in zip(trials.enrol, trials.test, trials.is_target, strict=True)
    ]


def allowed(rules, enrol, test):
    """Every trial that meets the rules, whichever way round."""
    for a, b in itertools.product(UTTERANCES.values(), repeat=2):
        is_target = a["speaker"] == b["speaker"]
        differing = ["_origin", *rules.targets_differ] if is_target else []
        meets = all(a[name] == b[name] for name in rules.same) and all(
            a[name] != b[name] for name in differing
        )
        if meets and a["device"] in enrol and b["device"] in test:
            yield frozenset([a["group"], b["group"]]), is_target


@pytest.mark.parametrize(("enrol", "test"), [(["phone"], ["array"]), (["phone"], BOTH), (BOTH, BOTH)])
@pytest.mark.parametrize(("same", "differ"), [([], []), (["gender"], ["visit"]), (["gender", "visit"], [])])
def test_without_a_limit_every_allowed_pair_comes_once(enrol, test, same, differ):
    rules = Rules(same, differ, 10**6, 10**6)
    trials = listed(generate(rules, enrol, test))
    assert all(UTTERANCES[e]["device"] in enrol and UTTERANCES[t]["device"] in test for e, t, _ in trials)
    found = {(frozenset([e, t]), is_target) for e, t, is_target in trials}
    assert found == set(allowed(rules, enrol, test))
    assert len(found) == len(trials)


def test_a_limited_list_has_the_asked_counts_and_follows_the_seed():
    rules = Rules(["gender"], ["visit"], 20, 50)
    trials = listed(generate(rules))
    assert (len(set(trials)), sum(is_target for *_, is_target in trials)) == (70, 20)
    assert {(frozenset([e, t]), y) for e, t, y in trials} <= set(allowed(rules, ["phone"], ["array"]))
    assert trials == listed(generate(rules))
    assert trials != listed(generate(rules, seed=1))


def test_a_side_has_all_channels_of_its_utterance():
    trials = generate(Rules([], [], 3, 3))
    for side, name in enumerate(trials.names.to_pylist()):
        ids = [row["id"] for row in trials.members.to_pylist() if row["_side"] == side]
        assert ids == [row["id"] for row in ROWS if row["group"] == name]


def test_two_large_sets_are_sampled_without_listing_their_pairs():
    large = from_rows({"id": str(number), "speaker": str(number // 10)} for number in range(50_000))
    trials = generate_trials(large, large, Rules([], [], 100, 1000), np.random.default_rng(0), "trials.mine")
    assert (len(trials), trials.is_target.sum()) == (1100, 100)


@pytest.mark.parametrize(
    ("same", "differ", "message"),
    [
        ([], ["gender"], "allow no target trial"),
        (["speaker"], [], "allow no non-target trial"),
        (["device"], [], "allow no target trial"),
        (["gendre"], [], "no column 'gendre'. Did you mean 'gender'"),
    ],
)
def test_rules_that_cannot_be_met_are_refused(same, differ, message):
    with pytest.raises(InputError, match=f"trials.mine: .*{message}"):
        generate(Rules(same, differ, 10, 10))


def test_recordings_without_a_speaker_are_named():
    recordings = from_rows([{"id": "known", "speaker": "a"}, {"id": "nobody"}])
    with pytest.raises(InputError, match="have none: nobody"):
        generate_trials(recordings, recordings, Rules([], [], 1, 1), np.random.default_rng(0), "trials.mine")
