import os
import pickle

import kaldiio
import numpy as np
import pytest
import torch

from farvox import stored
from farvox.embedding import extract
from farvox.errors import InputError
from farvox.nets.model import Model
from networks import FRONTEND, weathered, write_features

LENGTHS = [1, 31, 97, 100, 100, 101, 333, 2500]


@pytest.fixture
def model(tmp_path):
    Model(weathered("TDResNet-G"), FRONTEND, {}).save(tmp_path / "model.safetensors")
    return tmp_path / "model.safetensors"


@pytest.fixture
def matrices():
    rng = np.random.default_rng(0)
    return {f"r{number}": rng.standard_normal((frames, 43), "f4") for number, frames in enumerate(LENGTHS)}


def embed(model, matrices, frontend=FRONTEND):
    features = write_features(model.with_name("features.ark"), matrices, frontend)
    extract(model, features, model.with_name("embeddings.ark"))
    return dict(kaldiio.load_ark(str(model.with_name("embeddings.ark"))))


@torch.no_grad()
def test_batched_extraction_equals_the_network_on_each_recording(model, matrices):
    embeddings, network = embed(model, matrices), weathered("TDResNet-G")
    for name, matrix in matrices.items():
        np.testing.assert_allclose(embeddings[name], network(torch.from_numpy(matrix)[None])[0], atol=1e-5)


@pytest.mark.parametrize("shards", [3, len(LENGTHS)])
def test_neither_order_nor_sharding_changes_a_bit(model, matrices, shards):
    together = embed(model, matrices)
    for names in np.array_split(np.random.default_rng(0).permutation(list(matrices)), shards):
        for name, vector in embed(model, {name: matrices[name] for name in names}).items():
            np.testing.assert_array_equal(vector, together[name])


def test_the_channels_of_a_file_are_embedded_apart_and_averaged(model, matrices):
    apart = embed(model, matrices)
    merged = embed(model, {"stereo": matrices["r2"], "stereo#1": matrices["r6"]})
    assert list(merged) == ["stereo"]
    np.testing.assert_allclose(merged["stereo"], (apart["r2"] + apart["r6"]) / 2, atol=1e-6)


def test_features_made_with_other_settings_are_refused(model, matrices):
    with pytest.raises(InputError, match=r"model\.safetensors: .*normalise is mean, not mean_variance"):
        embed(model, matrices, FRONTEND | {"normalise": "mean"})


def test_a_pickle_is_refused_and_never_run(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    (tmp_path / "model.pt").write_bytes(pickle.dumps(Trap()))
    with pytest.raises(InputError, match=r"model\.pt: not a readable safetensors file"):
        Model.load(tmp_path / "model.pt")
    assert not (tmp_path / "sprung").exists()


def test_a_model_from_a_newer_release_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(stored, "FORMAT_VERSION", stored.FORMAT_VERSION + 1)
        Model(weathered("ResNet"), FRONTEND, {}).save(tmp_path / "new.safetensors")
    with pytest.raises(InputError, match="needs a newer farvox"):
        Model.load(tmp_path / "new.safetensors")
