"""The recipe of docs/adaptation.md, with a tiny network and generated voices."""

import copy
import re

import numpy as np
import pytest
import soundfile
import yaml

from farvox import tabular
from farvox.errors import InputError
from farvox.simulate.voices import generate_voices
from farvox.study.loading import load
from workflows import ROOT, snakemake, table

RECIPE = yaml.safe_load(re.search(r"```yaml\n(.*?)```", (ROOT / "docs/adaptation.md").read_text(), re.S)[1])


def study(**corpora):
    config = copy.deepcopy(RECIPE)
    config["corpora"] |= {"known": {"voices": {"speakers": 6, "utterances": 4}}, **corpora}
    config["frontends"] = {"fbank": {"pitch": False, "normalise": "none"}}
    config["systems"]["base"] = {
        "frontend": "fbank",
        "network": {"architecture": "etdnn", "width": 0.03125, "segment_layers": 0},
        "objectives": [{"set": "known"}],
    }
    for system in config["systems"].values():
        system["training"] = {"steps": 10, "batch": 8, "crop": [40, 40]}
    return config


def run(folder, name, config, *targets, **options):
    (folder / f"{name}.yaml").write_text(yaml.safe_dump(config))
    targets = [f"results/{name}/{target}" for target in targets]
    return snakemake(folder, *targets, "--configfile", f"{name}.yaml", **options)


def write_sheet(path, speakers):
    path.write_text("path,speaker\n" + "".join(f"{file},{speaker}\n" for file, speaker in speakers.items()))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adaptation")
    for name, speakers in (("audio", 5), ("checks", 4)):
        for number, (row, samples) in enumerate(generate_voices(name, 0, speakers=speakers, utterances=6)):
            path = folder / name / row["speaker"].replace("/", "-") / f"{name}{number}.wav"
            path.parent.mkdir(parents=True, exist_ok=True)
            soundfile.write(path, samples, 16_000)
    write_sheet(folder / "checks/recordings.csv", speaker_folders(folder / "checks"))
    run(folder, "adapt", study(), "tables/results.csv")
    return folder


def speaker_folders(root):
    return {path.relative_to(root): path.parent.name for path in sorted(root.glob("*/*.wav"))}


def test_the_recipe_is_a_valid_study_as_printed(folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert list(load(RECIPE, ["adapt.yaml"]).systems) == ["base", "joint", "adapted"]


def test_the_adapted_result_stands_beside_the_unadapted_one(folder):
    assert len(table(folder / "results/adapt", "results")) == 3
    assert "EER change" in (folder / "results/adapt/tables/results.md").read_text()


def test_the_trainer_gets_no_speaker_column_and_then_only_guesses(folder):
    data = folder / "results/adapt/data"
    assert "speaker" in tabular.read(data / "mine.arrow").column_names
    assert "speaker" not in tabular.read(data / "unlabelled.arrow").column_names
    guesses = dict(line.split() for line in (data / "guessed/utt2spk").read_text().splitlines())
    assert list(guesses.values()) == tabular.read(data / "guessed.arrow")["speaker"].to_pylist()
    assert len(set(guesses.values())) > 1
    assert all(speaker.startswith("guessed/") for speaker in guesses.values())


def test_scrambling_the_hidden_labels_leaves_the_weights_identical(folder):
    speakers = speaker_folders(folder / "audio")
    scrambled = dict(
        zip(speakers, np.random.default_rng(0).permutation(list(speakers.values())), strict=True)
    )
    assert scrambled != speakers
    write_sheet(folder / "audio/scrambled.csv", scrambled)
    run(folder, "scrambled", study(mine={"sheet": "audio/scrambled.csv"}), "models/adapted/model.safetensors")

    def weights(name, system):
        return (folder / f"results/{name}/models/{system}/model.safetensors").read_bytes()

    assert weights("adapt", "base") != weights("adapt", "joint") == weights("scrambled", "joint")
    assert weights("adapt", "joint") != weights("adapt", "adapted") == weights("scrambled", "adapted")


def test_hiding_a_trial_speakers_name_does_not_hide_the_leak(folder):
    tested = next(iter(speaker_folders(folder / "checks").values()))
    write_sheet(folder / "audio/leaky.csv", dict.fromkeys(speaker_folders(folder / "audio"), tested))
    config = study(mine={"sheet": "audio/leaky.csv"})
    printed = run(folder, "leaky", config, "data/checked.txt", succeeds=False)
    assert f"set 'unlabelled' and trials 'pairs' share speakers: {tested}" in printed.replace(
        f"'{tested}'", tested
    )


@pytest.mark.parametrize(
    ("objective", "message"),
    [
        ({"set": "unlabelled"}, "am_softmax needs speakers, but those of 'unlabelled' are hidden"),
        ({"set": "guessed"}, "depend on each other in a circle"),
        ({"set": "unlabelled", "loss": "triplet", "segments": 3}, "the loss 'triplet' takes no segments"),
    ],
)
def test_an_objective_that_cannot_work_is_refused_before_any_job(folder, monkeypatch, objective, message):
    monkeypatch.chdir(folder)
    config = study()
    config["systems"]["joint"]["objectives"] = [objective]
    with pytest.raises(InputError, match=message):
        load(config, ["adapt.yaml"])
