"""Seconds a frame for each case, in the manner of SpeechBrain's VoxCeleb recipe.

Its reverberation takes one room for a whole batch, which is less work than farvox's one for each crop.
"""

import random
from pathlib import Path

import soundfile
import torch
from speechbrain.augment.time_domain import AddNoise, AddReverb
from speechbrain.dataio.dataio import read_audio
from speechbrain.dataio.dataloader import make_dataloader
from speechbrain.dataio.dataset import DynamicItemDataset
from speechbrain.lobes.features import Fbank
from speechbrain.lobes.models.ECAPA_TDNN import Classifier
from speechbrain.nnet.losses import AdditiveAngularMargin, LogSoftmaxWrapper
from speechbrain.processing.features import InputNormalization

from benchmarks.speed.plain_networks import PlainNetwork
from benchmarks.speed.step_timing import DEVICE, ON_GPU, SPEAKERS, seconds_per_frame, time_cases

FRAME_SHIFT = 160


def listing(name):
    rows = [f"{path.stem},{soundfile.info(path).duration},{path},wav,\n" for path in Path(name).glob("*.wav")]
    Path(f"{name}.csv").write_text("ID,duration,wav,wav_format,wav_opts\n" + "".join(rows))
    return f"{name}.csv"


def loader(case):
    # Centred frames: so many samples give `crop` of them.
    length = (case["crop"] - 1) * FRAME_SHIFT

    def crop(path, samples):
        start = random.randint(0, max(samples - length, 0))
        return read_audio({"file": path, "start": start, "stop": min(start + length, samples)})

    rows = [
        {
            "path": str(path),
            "samples": soundfile.info(path).frames,
            "speaker": torch.tensor([number % SPEAKERS]),
        }
        for number, path in enumerate(Path(case["corpus"]).glob("*.wav"))
    ]
    # Long epochs, so that loader processes need not start anew.
    dataset = DynamicItemDataset({str(number): row for number, row in enumerate(rows * 20)})
    dataset.add_dynamic_item(crop, takes=["path", "samples"], provides="signal")
    dataset.set_output_keys(["signal", "speaker"])
    options = {"shuffle": True, "drop_last": True, "pin_memory": ON_GPU}
    return make_dataloader(dataset, batch_size=case["batch"], num_workers=case["workers"], **options)


def steps(case):
    reverberate = AddReverb(listing("rooms"), num_workers=min(1, case["workers"]))
    add_noise = AddNoise(
        listing("noises"), snr_low=0, snr_high=15, pad_noise=True, num_workers=case["workers"]
    )
    fbank = Fbank(n_mels=case["bins"]).to(DEVICE)
    normalise = InputNormalization(norm_type="sentence", std_norm=False)
    network = PlainNetwork(inputs=case["bins"], **case["network"]).to(DEVICE)
    classifier = Classifier(network.outputs, out_neurons=SPEAKERS).to(DEVICE)
    cost = LogSoftmaxWrapper(AdditiveAngularMargin(margin=0.2, scale=32))
    optimiser = torch.optim.AdamW([*network.parameters(), *classifier.parameters()], fused=True)
    batches = loader(case)
    while True:
        for batch in batches:
            batch = batch.to(DEVICE, non_blocking=True)
            waves, lengths = batch.signal
            features = fbank(add_noise(reverberate(waves), lengths))
            if case["normalise"]:
                features = normalise(features, lengths)
            with torch.autocast(DEVICE.type, torch.bfloat16, enabled=ON_GPU):
                cosines = classifier(network.top(network(features))[:, None])
            loss = cost(cosines.float(), batch.speaker.data)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            yield loss.detach()


if __name__ == "__main__":
    torch.backends.cudnn.benchmark = True
    time_cases(lambda case: seconds_per_frame(steps(case), case))
