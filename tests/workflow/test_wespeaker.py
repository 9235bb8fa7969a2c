"""A study that starts from a WeSpeaker checkpoint, served by a stand-in for Hugging Face on loopback."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import kaldiio
import numpy as np
import pytest
import soundfile
import torch
import yaml
from torchaudio.compliance import kaldi

from designs import assert_alike
from farvox.nets.model import Model
from farvox.simulate.voices import generate_voices
from wespeaker_folders import embedding_by_format, random_state, write_checkpoint
from workflows import snakemake

COMMIT = "c0ffee00" * 5


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """The folder whose files are the repository owner/name."""
    served = tmp_path / "served"

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            route = self.path.partition("?")[0]
            if route.startswith("/api/models/owner/name/tree/"):
                files = [{"path": path.name, "size": path.stat().st_size} for path in served.iterdir()]
                body = json.dumps([{"type": "file", "oid": COMMIT} | file for file in files]).encode()
            elif route.startswith("/api/models/owner/name/"):
                body = json.dumps({"id": "owner/name", "sha": COMMIT}).encode()
            elif route.startswith("/owner/name/resolve/"):
                body = (served / route.rpartition("/")[2]).read_bytes()
            else:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("X-Repo-Commit", COMMIT)
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        do_HEAD = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "cache"))
        monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
        yield served
        server.shutdown()


def write_corpus(folder):
    """Four speakers in each of three parts, with four clips each."""
    lines = ["id,path,speaker,part"]
    for number, (_, samples) in enumerate(generate_voices("v", seed=0, speakers=12, utterances=4)):
        soundfile.write(folder / f"{number}.wav", samples[4000:12000], 16000)
        lines.append(f"u{number},{number}.wav,s{number // 4},{['source', 'target', 'test'][number // 16]}")
    (folder / "sheet.csv").write_text("\n".join(lines))


def test_a_checkpoint_is_scored_as_it_is_continued_and_given_an_adapted_back_end(hub, tmp_path):
    write_checkpoint(hub, state := random_state(), name="avg_model")
    write_corpus(tmp_path)
    joint = [{"set": "source", "loss": "aam_softmax"}, {"set": "target", "loss": "prototypical"}]
    training = {"steps": 2, "batch": 4, "crop": [20, 20], "learning_rate": [1e-5, 1e-5]}
    study = {
        "corpora": {"all": {"sheet": "sheet.csv"}},
        "sets": {part: {"from": "all", "where": {"part": part}} for part in ("source", "target", "test")},
        "trials": {"list": {"generate": {"enrol": "test", "test": "test"}}},
        "systems": {
            "published": {"wespeaker": "hf://owner/name"},
            "joint": {"wespeaker": "served", "objectives": joint, "training": training},
        },
        "backends": {
            "cosine": {"scoring": "cosine", "fit": "source"},
            "adapted": {"fit": "source", "lda": 3, "adapt": "target"},
        },
    }
    study["sets"]["target"]["labels"] = "hidden"
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
    results, names = "results/study", ["published.cosine", "published.adapted", "joint.cosine"]
    files = [f"{results}/scores/list/{name}.txt" for name in names]
    scp = f"{results}/embeddings/published/test.scp"
    snakemake(tmp_path, scp, *files, "--configfile", "study.yaml")

    samples = torch.from_numpy(soundfile.read(tmp_path / "40.wav", dtype="float32")[0])
    fbank = kaldi.fbank(samples[None] * 32768, num_mel_bins=80, window_type="hamming")
    stored = dict(line.split() for line in (tmp_path / scp).read_text().splitlines())
    found = kaldiio.load_mat(str(tmp_path / stored["u40"])).copy()
    assert_alike(found, embedding_by_format(state, fbank - fbank.mean(0)), 1e-3)

    scores = np.array([np.loadtxt(tmp_path / file, usecols=2) for file in files])
    assert np.isfinite(scores).all()
    assert len(np.unique(scores, axis=0)) == len(names)
    models = [
        Model.load(tmp_path / results / f"models/{name}/model.safetensors") for name in study["systems"]
    ]
    before, after = (model.network.embedding.weight for model in models)
    assert 0 < (after - before).abs().max() < 1e-4


@pytest.mark.usefixtures("hub")
def test_an_unknown_repository_is_named(tmp_path):
    (tmp_path / "study.yaml").write_text("systems: {lost: {wespeaker: hf://owner/other}}")
    target = "results/study/pretrained/lost/model.safetensors"
    printed = snakemake(tmp_path, target, "--configfile", "study.yaml", succeeds=False)
    assert "owner/other: cannot be downloaded from Hugging Face" in printed
