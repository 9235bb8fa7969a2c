from types import SimpleNamespace

import pytest
import yaml

from farvox.study.loading import load
from farvox.study.needs import Needs
from gpu_stand_ins import pretend_gpus
from workflows import ROOT

DEMO = yaml.safe_load((ROOT / "config/config.yaml").read_text())
JOB = SimpleNamespace(system="tdresnet", set="voices")


@pytest.fixture
def needs(tmp_path, monkeypatch):
    def made(*, installed=0, on_cluster=False, **settings):
        for name, value in pretend_gpus(tmp_path, installed).items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("FARVOX_ON_CLUSTER", "1" if on_cluster else "")
        return Needs(load(DEMO | settings, ["demo.yaml"]), cores=32)

    return made


def with_voices(speakers):
    return {"corpora": DEMO["corpora"] | {"voices": {"voices": {"speakers": speakers, "utterances": 100}}}}


def with_full_size_training(steps):
    system = DEMO["systems"]["tdresnet"] | {
        "network": {"architecture": "tdresnet"},
        "training": {"steps": steps},
    }
    return {"systems": DEMO["systems"] | {"tdresnet": system}}


def asked(resources, inputs=(), attempt=1, threads=1):
    return resources["mem_mb"](JOB, inputs, attempt), resources["runtime"](JOB, inputs, attempt, threads)


@pytest.mark.parametrize(
    ("situation", "gpus"),
    [
        ({}, None),
        ({"installed": 2}, 1),
        ({"installed": 2, "device": "cpu"}, None),
        ({"device": "cuda"}, 1),
        ({"on_cluster": True, "gpus": 4}, 4),
        ({"on_cluster": True, "device": "cpu", "gpus": 4}, None),
    ],
)
def test_the_device_decides_the_gpus_and_the_environment(needs, situation, gpus):
    found = needs(**situation)
    assert (found.training["gpu"](JOB) if "gpu" in found.training else None) == gpus
    assert found.extraction.get("gpu") == (gpus and 1)
    assert found.network_environment.endswith("torch-cuda.yaml" if gpus else "torch.yaml")


@pytest.mark.parametrize(
    ("situation", "allowed", "limit"),
    [
        ({"installed": 4}, None, 4),
        ({"installed": 4}, 2, 2),
        ({"installed": 4}, 8, 4),
        ({"installed": 4}, 0, 1),
        ({"installed": 1, "gpus": 2}, None, 2),
        ({"on_cluster": True}, None, None),
        ({"on_cluster": True}, 8, 8),
    ],
)
def test_the_limit_on_gpus_never_turns_a_request_into_a_smaller_one(needs, situation, allowed, limit):
    assert needs(**situation).gpus_at_once(allowed) == limit


def test_a_model_that_is_only_copied_takes_no_gpu(needs):
    systems = DEMO["systems"] | {"copy": {"start": "resnet", "frontend": "fbank_pitch"}}
    assert needs(on_cluster=True, systems=systems).training["gpu"](SimpleNamespace(system="copy")) == 0


def test_memory_and_time_follow_the_size_of_the_input(needs, tmp_path):
    with (tmp_path / "0.ark").open("wb") as archive:
        archive.truncate(4 * 10**9)
    assert asked(needs().arrays) == (750, 10)
    assert asked(needs().arrays, [archive.name]) == (6750, 16)
    assert asked(needs(**with_voices(50_000)).listing) == (6750, 510)


def test_retries_ask_for_more_up_to_a_bound(needs):
    requests = [asked(needs().arrays, attempt=attempt) for attempt in (1, 2, 3, 4, 9)]
    assert requests == [(750, 10), (1500, 20), (2250, 40), (2250, 80), (2250, 24 * 60)]


def test_cluster_threads_follow_the_work(needs):
    sizes = [{}, with_full_size_training(300), with_full_size_training(10**6)]
    assert [needs(on_cluster=True, device="cpu", **size).training_threads(JOB) for size in sizes] == [
        1,
        4,
        16,
    ]
    assert needs(on_cluster=True, gpus=4, **sizes[-1]).training_threads(JOB) == 32


def test_local_training_jobs_share_the_cores(needs):
    assert [needs(installed=count).training_threads(JOB) for count in (0, 2, 8)] == [5, 16, 5]


def test_only_a_small_study_is_scored_on_the_submit_host(needs):
    assert needs().is_small
    assert not needs(**with_voices(1000)).is_small
