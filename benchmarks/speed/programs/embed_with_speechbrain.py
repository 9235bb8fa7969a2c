"""The usual recipe: SpeechBrain's loading and features, and the network in plain eager PyTorch.

Files are batched in order of size, and the network spends nothing on masking their padding.
"""

import itertools
import sys

import kaldiio
import torch
from speechbrain.dataio.dataio import read_audio
from speechbrain.lobes.features import Fbank
from speechbrain.processing.features import InputNormalization
from speechbrain.utils.data_utils import batch_pad_right
from torch.utils.data import DataLoader

from benchmarks.speed.stopwatch import time_corpora, worker_counts

device, bins = sys.argv[1:]
# The benchmark has just written this file.
network = torch.load("plain.pt", weights_only=False).to(device)
fbank = Fbank(n_mels=int(bins)).to(device)
normalise = InputNormalization(norm_type="sentence", std_norm=False)


def load(files):
    return [file.stem for file in files], *batch_pad_right([read_audio(str(file)) for file in files])


@torch.inference_mode()
def embed(corpus, files, batch, workers, bf16):
    files = sorted(files, key=lambda file: file.stat().st_size)
    loader = DataLoader(files, batch, num_workers=workers, collate_fn=load, pin_memory=device == "cuda")
    with (corpus / "peer.ark").open("wb") as archive:
        for keys, sounds, lengths in loader:
            features = normalise(fbank(sounds.to(device, non_blocking=True)), lengths.to(device))
            with torch.autocast(device, torch.bfloat16, enabled=bf16):
                embeddings = network(features)
            kaldiio.save_ark(archive, dict(zip(keys, embeddings.float().cpu().numpy(), strict=True)))


def settings(corpus):
    on_cpu = [1, 8, 32] if corpus.name == "1s" else [1, 4]
    batches, precisions = (on_cpu, [False]) if device == "cpu" else ([16, 64, 256], [False, True])
    choices = itertools.product(batches, worker_counts(device), precisions)
    return [{"batch": batch, "workers": workers, "bf16": bf16} for batch, workers, bf16 in choices]


time_corpora(embed, settings, device)
