import itertools
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from farvox import tabular
from farvox.data.recordings import from_rows
from farvox.data.score_files import write_scores
from farvox.data.trial_files import read_trials
from farvox.errors import InputError
from farvox.evaluation import evaluate
from farvox.evaluation.cross_validation import Scored, fit, fuse
from farvox.evaluation.fusion import fit_fusion


def scored(folder, speakers, named=True, separations=(2, 1)):
    """All pairs of four recordings a speaker, and each trial's two speakers."""
    rows = [{"id": f"{speaker}-{k}", "speaker": str(speaker)} for speaker in speakers for k in range(4)]
    pairs = list(itertools.combinations(rows, 2))
    lines = [f"{a['id']} {b['id']} {a['speaker'] == b['speaker']}\n" for a, b in pairs]
    (folder / "list").write_text("".join(lines))
    trials = read_trials(
        folder / "list", from_rows(dict(row) if named else {"id": row["id"]} for row in rows)
    )
    noise = np.random.default_rng(0).normal(size=(len(separations), len(pairs)))
    people = np.array([[int(row["speaker"]) for row in pair] for pair in pairs])
    return Scored(trials, (noise + np.outer(separations, trials.is_target)).astype(np.float32)), people


def fused(applied, fitted, method="bosaris"):
    return fuse(applied, fitted, fit(fitted, 0.5, method), 0.5, 5, seed=0)


def test_a_list_of_other_speakers_gets_the_plain_fusion(tmp_path):
    dev, evaluation = scored(tmp_path, range(8))[0], scored(tmp_path, range(8, 12))[0]
    scores, cross_validated = fused(evaluation, dev)
    assert not cross_validated
    assert np.array_equal(scores, fit_fusion(dev.scores, dev.trials.is_target, 0.5)(evaluation.scores))


@pytest.mark.parametrize("named", [True, False], ids=["by speaker column", "by target trials"])
@pytest.mark.parametrize("speakers", [range(10), range(7, 14)], ids=["the same list", "some shared"])
@pytest.mark.parametrize("method", ["bosaris", "robust"])
def test_no_trial_gets_weights_fitted_on_either_of_its_speakers(tmp_path, named, speakers, method):
    (fitted, fitted_people), (applied, people) = (scored(tmp_path, s, named) for s in (range(10), speakers))
    before, cross_validated = fused(applied, fitted, method)
    assert cross_validated
    for speaker in (7, 9):
        spoilt = replace(
            fitted, scores=np.where((fitted_people == speaker).any(axis=1), -fitted.scores, fitted.scores)
        )
        after, own = fused(applied, spoilt, method)[0], (people == speaker).any(axis=1)
        assert np.array_equal(after[own], before[own])
        assert np.mean(after[~own] != before[~own]) > 0.5


def test_cross_validation_does_not_flatter_streams_of_noise(tmp_path):
    noise = scored(tmp_path, range(10), separations=[0] * 30)[0]
    labels = noise.trials.is_target
    assert evaluate(fit_fusion(noise.scores, labels, 0.5)(noise.scores), labels).cllr < 0.9
    assert evaluate(fused(noise, noise)[0], labels).cllr > 1


def test_too_few_speakers_to_cross_validate_are_refused(tmp_path):
    few = scored(tmp_path, range(3))[0]
    with pytest.raises(InputError, match="too few speakers to cross-validate"):
        fused(few, few)


@pytest.mark.parametrize("method", ["bosaris", "robust"])
def test_a_quality_measure_removes_the_shift_that_it_explains(tmp_path, method):
    original = scored(tmp_path, range(20), separations=[3])[0]
    trials, duration = original.trials, np.random.default_rng(1).normal(size=80).astype(np.float32)
    shorter = np.minimum(duration[trials.enrol], duration[trials.test])
    trials.save(*(trial_files := [tmp_path / "pairs", tmp_path / "members"]))
    write_scores(tmp_path / "scores", trials, original.scores[0] + 2 * shorter)
    tabular.write(tmp_path / "quality", pa.table({"duration": duration}))
    plain, aware = (
        Scored.read(trial_files, [tmp_path / "scores"], one) for one in (None, tmp_path / "quality")
    )

    assert aware.measures == ("lower duration", "higher duration")
    weights = fit(aware, 0.5, method).weights
    assert weights / weights[0] == pytest.approx([1, -2, 0], abs=0.3)
    without, with_it = (evaluate(fused(one, one, method)[0], trials.is_target).cllr for one in (plain, aware))
    assert with_it < 0.6 * without


def test_shuffling_one_streams_lines_changes_nothing(tmp_path):
    original = scored(tmp_path, range(5))[0]
    trial_files, score_files = [tmp_path / "pairs", tmp_path / "members"], [tmp_path / "a", tmp_path / "b"]
    original.trials.save(*trial_files)
    for path, stream in zip(score_files, original.scores, strict=True):
        write_scores(path, original.trials, stream)
    lines = score_files[1].read_text().splitlines()
    score_files[1].write_text("\n".join(np.random.default_rng(0).permutation(lines)))
    read = Scored.read(trial_files, score_files)
    assert np.array_equal(read.scores, original.scores)
    assert np.array_equal(fused(read, read)[0], fused(original, original)[0])
