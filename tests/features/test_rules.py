"""From a Kaldi folder to features of reverberated copies, and Kaldi's features as an imported front end."""

import json

import kaldiio
import numpy as np

from farvox import audio, tabular
from farvox.archives import foreign
from features.signals import frontend, saved, speech
from workflows import snakemake


def test_features_are_made_and_imported_in_a_folder_with_spaces(tmp_path, monkeypatch, kaldi):
    folder = tmp_path / "my 数据"
    (folder / "data").mkdir(parents=True)
    (folder / "rooms").mkdir()
    monkeypatch.chdir(folder)
    saved("rooms/impulse.wav", np.eye(1, 900, 800)[0])
    for number, name in enumerate(["007", "08"]):
        saved(f"录音 {name}.wav", speech(1, start=3 * number), subtype="PCM_16")
    (folder / "data/wav.scp").write_text("007 录音 007.wav\n08 录音 08.wav\n")
    (folder / "data/utt2spk").write_text("007 a\n08 b\n")
    kaldi("compute-fbank-feats", "scp:data/wav.scp", "ark:plain.ark")
    kaldi("copy-feats", "--compress", "ark:plain.ark", "ark,scp:their feats.ark,feats.scp")
    study = {
        "corpora": {"mine": {"kaldi": "data"}, "rooms": {"folder": "rooms"}},
        "sets": {"wet": {"from": "mine", "augment": {"rooms": "rooms"}}},
        "frontends": {"ours": {}, "theirs": {"archives": ["feats.scp"]}},
    }
    (folder / "study.json").write_text(json.dumps(study))

    made, imported = (f"results/study/features/{name}.scp" for name in ("ours/wet", "theirs/mine"))
    snakemake(folder, made, imported, "--configfile", "study.json")

    np.testing.assert_equal(dict(foreign.read(folder / imported)), dict(kaldiio.load_ark("their feats.ark")))
    features = dict(foreign.read(folder / made))
    assert list(features) == ["007-wet", "08-wet"]
    expected = frontend().analyse([audio.read("录音 08.wav")]).features
    np.testing.assert_allclose(features["08-wet"], expected, atol=1e-3)
    assert tabular.read(folder / "results/study/data/wet.arrow")["speaker"].to_pylist() == ["a", "b"]
