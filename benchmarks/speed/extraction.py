"""From WAV files to an archive of embeddings, for each network at full size.

Each side is timed inside its process, once it has loaded its model and warmed up: in CPU seconds on
one thread, or in wall seconds if torch finds a GPU.
"""

import json
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import kaldiio
import numpy as np
import torch

from benchmarks.speed import measure, speech
from benchmarks.speed.measure import Comparison, Cost
from benchmarks.speed.plain_networks import PlainNetwork
from farvox.audio import RATE
from farvox.nets.model import Model
from farvox.nets.network import Design, Network
from farvox.study.pretrained import FRONTEND

# Architecture, pooling, bins, and seconds of audio in each corpus.
NETWORKS = {
    "E-TDNN": ("etdnn", "statistics", 40, 320),
    "ResNet": ("resnet", "statistics", 40, 480),
    "TDResNet": ("tdresnet", "statistics", 40, 80),
    "TDResNet-G": ("tdresnet", "ghostvlad", 40, 80),
    "ResNet34": ("resnet34", "statistics", 80, 96),
}
# A recording's shortest and longest length, in seconds.
CORPORA = {"1 s": (1, 1), "8 s": (8, 8), "1 to 15 s": (1, 15)}
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
GPU_SECONDS = 2 * 3600


def run(folder: Path) -> Iterator[Comparison]:
    for name in NETWORKS:
        yield from compare(folder / name, name)
        shutil.rmtree(folder / name)


def compare(folder: Path, name: str) -> Iterator[Comparison]:
    architecture, pooling, bins, seconds = NETWORKS[name]
    seconds, unit = (GPU_SECONDS, " (wall time on a GPU)") if DEVICE == "cuda" else (seconds, "")
    for corpus, lengths in CORPORA.items():
        speech.write_corpus(folder / _folder(corpus), _recordings(seconds, *lengths))
    peer_network = _write_model(folder / "model.safetensors", architecture, pooling, bins)
    torch.save(peer_network, folder / "plain.pt")

    peer_runs, _ = _timed("embed_with_speechbrain", folder, DEVICE, str(bins))
    our_runs, megabytes = _timed("embed", folder, DEVICE)
    for corpus in CORPORA:
        _require_same_embedding(peer_network, folder / _folder(corpus))
        theirs, ours = peer_runs[_folder(corpus)], our_runs[_folder(corpus)]
        work = f"Extraction, {name}, {seconds} s in recordings of {corpus}{unit}"
        peer = f"SpeechBrain, batch {theirs['batch']}, {theirs['workers']} workers"
        yield Comparison(work, peer, Cost(theirs["seconds"]), Cost(ours["seconds"], megabytes))


def _folder(corpus: str) -> str:
    return corpus.replace(" ", "")


def _recordings(total: int, shortest: int, longest: int) -> Iterator[np.ndarray]:
    """Their lengths are evenly spaced, and shuffled."""
    count = round(2 * total / (shortest + longest))
    lengths = np.random.default_rng(0).permutation(np.linspace(shortest, longest, count))
    sounds = speech.recordings(longest, hours=count * longest / 3600)
    return (sound[: round(length * RATE)] for sound, length in zip(sounds, lengths, strict=True))


@torch.no_grad()
def _write_model(path: Path, architecture: str, pooling: str, bins: int) -> PlainNetwork:
    """Random weights, with batch norms that fit them, so that every layer counts. Returns the peer's copy."""
    torch.manual_seed(0)
    network = Network(Design(architecture, 1, pooling, 8, 2, embedding=None, segment_layers=None), bins)
    for norm in network.modules():
        if isinstance(norm, torch.nn.BatchNorm2d):
            norm.momentum = 1
            if norm.affine:
                norm.weight.fill_(0.5)
    network(2 * torch.randn(2, 100, bins))
    Model(network, FRONTEND | {"bins": bins}, {}).save(path)
    plain = PlainNetwork(architecture, bins, pooling=pooling).eval()
    plain.take_weights(network.state_dict())
    return plain


def _timed(program: str, folder: Path, *arguments: str) -> tuple[dict, float | None]:
    module = f"benchmarks.speed.programs.{program}"
    path = f"PYTHONPATH={measure.ROOT}:{measure.ROOT / 'src'}"
    cost = measure.cost(["env", path, sys.executable, "-m", module, *arguments], folder)
    return json.loads((folder / "times.json").read_text()), cost.megabytes


@torch.no_grad()
def _require_same_embedding(peer_network: PlainNetwork, corpus: Path) -> None:
    """From farvox's features, since SpeechBrain's filterbank is not Kaldi's."""
    key, features = min(kaldiio.load_ark(str(corpus / "features0.ark")), key=lambda entry: len(entry[1]))
    ours = dict(kaldiio.load_ark(str(corpus / "embeddings0.ark")))[key]
    theirs = peer_network(torch.tensor(features)[None])[0]
    if not (cosine := torch.cosine_similarity(torch.tensor(ours), theirs, dim=0)) > 0.999:
        raise RuntimeError(f"{corpus}: the cosine of the two sides' embeddings is only {cosine:.4f}")
