import csv

import pytest
import torch

from farvox.training.run import HISTORY, Run
from farvox.training.team import Team
from networks import speakers_set, train
from training.sounds import Voices
from training.test_processes import JOINT, data, finish, results, start  # noqa: F401
from training.test_waveforms import CPU, ENTRIES, MIXED

pytestmark = pytest.mark.skipif(not torch.cuda.device_count(), reason="there is no GPU")
GPU = torch.device("cuda", 0)


def test_a_gpu_computes_the_features_that_a_cpu_does(tmp_path):
    batch = Voices(tmp_path).feed(MIXED).batch(0, ENTRIES, 120)
    torch.testing.assert_close(batch.on(GPU)[0].cpu(), batch.on(CPU)[0], atol=0.02, rtol=0)


def test_training_on_a_gpu_learns_the_speakers(tmp_path):
    settings = {"steps": 150, "batch": 16, "learning_rate": [0.005, 0.001]}
    folder = train(tmp_path, speakers_set(tmp_path), gpus=1, workers=1, **settings)
    with (folder / HISTORY).open() as file:
        *_, last = csv.DictReader(file)
    assert float(last["validation_accuracy"]) > 0.85


def test_a_step_never_waits_for_the_gpu(tmp_path):
    voices = Voices(tmp_path)
    settings = {"steps": 20, "batch": 4, "crop": [50, 50]}
    run = Run(voices.system(MIXED, **settings), [voices.feed(MIXED, **settings)], None, 0, tmp_path, 1, bool)
    trainer = run.prepare(Team(GPU))[2]
    try:
        for step, batches in enumerate(trainer.steps.load(range(20), workers=1)):
            assert trainer.step(step, batches).dtype == torch.float32
            # From here on, compiled.
            torch.cuda.set_sync_debug_mode("error" if step >= 3 else "default")
    finally:
        torch.cuda.set_sync_debug_mode("default")


@pytest.mark.parametrize("gpus", [1, 2])
def test_gpus_stop_and_resume(tmp_path, data, gpus):  # noqa: F811
    if torch.cuda.device_count() < gpus:
        pytest.skip("there is one GPU")
    settings = {"objectives": JOINT, "gpus": gpus, "workers": 1}
    assert "after step 24" in finish(start(tmp_path, data, mishap="terminate", **settings), 143)
    assert "Resuming after step 24" in finish(start(tmp_path, data, **settings))
    assert len(results(tmp_path)) == 2
