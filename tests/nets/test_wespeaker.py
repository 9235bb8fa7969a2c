import os

import pytest
import torch

from designs import assert_alike
from farvox.errors import InputError
from farvox.nets.wespeaker import read_checkpoint
from farvox.study.pretrained import FRONTEND
from wespeaker_folders import embedding_by_format, random_state, write_checkpoint


@pytest.fixture(scope="module")
def state():
    return random_state()


@pytest.mark.parametrize(("name", "bins"), [("avg_model.pt", 80), ("avg_model", 40)])
@torch.no_grad()
def test_a_checkpoint_computes_what_its_format_says(tmp_path, name, bins):
    state = random_state(bins)
    model = read_checkpoint(write_checkpoint(tmp_path, state, bins, name), FRONTEND | {"bins": bins})
    for frames in (9, 57, 200):
        features = torch.randn(frames, bins)
        assert_alike(model.network(features[None])[0], embedding_by_format(state, features))


@pytest.mark.parametrize(
    ("name", "tensor", "message"),
    [
        ("layer3.5.bn2.running_var", None, "missing: layer3.5.bn2.running_var"),
        ("seg_2.weight", torch.ones(2), "unexpected: seg_2.weight"),
        ("seg_1.weight", torch.ones(256, 2560), "of another shape: seg_1.weight"),
        ("bn1.bias", torch.full((32,), torch.nan), "not finite: bn1.bias"),
        ("epoch", 3, "not a flat dictionary of tensors"),
    ],
)
def test_loading_is_strict(tmp_path, state, name, tensor, message):
    changed = {key: value for key, value in (state | {name: tensor}).items() if value is not None}
    with pytest.raises(InputError, match=rf"(?s)avg_model\.pt: .*{message}"):
        read_checkpoint(write_checkpoint(tmp_path, changed), FRONTEND)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"model": "ECAPA_TDNN_c512"}, "model is ECAPA_TDNN_c512, but farvox reads only ResNet34"),
        ({"model_args": {"feat_dim": 40, "embed_dim": 256}}, "feat_dim is 40, but .* `bins: 80`"),
        ({"model_args": {"feat_dim": 80, "embed_dim": 256, "pooling_func": "ASTP"}}, "pooling_func is ASTP"),
        ({"dataset_args": {"resample_rate": 8000}}, "resample_rate is 8000"),
        ({"dataset_args": {"cmvn_args": {"norm_var": True}}}, "norm_var is True"),
        ({"model_args": None}, "not a WeSpeaker config"),
    ],
)
def test_a_config_of_another_network_or_other_features_is_refused(tmp_path, config, message):
    with pytest.raises(InputError, match=rf"config\.yaml: .*{message}"):
        read_checkpoint(write_checkpoint(tmp_path, {}, **config), FRONTEND)


def test_code_in_the_weights_or_the_config_is_refused_and_never_run(tmp_path):
    sprung = tmp_path / "sprung"

    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(sprung),)

    write_checkpoint(tmp_path, {"conv1.weight": Trap()})
    with pytest.raises(InputError, match=r"avg_model\.pt: asks to run posix\.mkdir"):
        read_checkpoint(tmp_path, FRONTEND)
    (tmp_path / "config.yaml").write_text(f"!!python/object/apply:os.mkdir ['{sprung}']")
    with pytest.raises(InputError, match=r"config\.yaml: not a readable YAML file"):
        read_checkpoint(tmp_path, FRONTEND)
    assert not sprung.exists()


def test_weights_that_are_cut_short_or_absent_are_named(tmp_path):
    weights = write_checkpoint(tmp_path, {"conv1.weight": torch.ones(999)}) / "avg_model.pt"
    weights.write_bytes(weights.read_bytes()[:2000])
    with pytest.raises(InputError, match=r"avg_model\.pt: not a readable PyTorch file"):
        read_checkpoint(tmp_path, FRONTEND)
    weights.unlink()
    with pytest.raises(InputError, match=r"holds neither avg_model\.pt nor avg_model"):
        read_checkpoint(tmp_path, FRONTEND)
