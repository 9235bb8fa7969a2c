"""Generated embeddings and trial lists, as Kaldi's recipes keep them, and a study that reads them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import kaldiio
import numpy as np
import pyarrow as pa
import yaml

from benchmarks.speed.measure import ROOT, Cost, cost, rules
from farvox.data.columns import read_columns, write_columns

DIMENSION, LDA_RANK = 512, 250
RESULTS = "results/study"
TOLERANCE = 1e-3


def write_set(folder: Path, name: str, speakers: np.ndarray, seed: int, shift: float = 0) -> pa.Array:
    """`<name>.ark` and a Kaldi folder, with a recording for each item of `speakers`. Returns their ids."""
    rng = np.random.default_rng(seed)
    mixing = np.random.default_rng(0).standard_normal((DIMENSION, DIMENSION), np.float32) / 32
    mixing += np.eye(DIMENSION, dtype=np.float32)
    spread = np.geomspace(0.8, 0.05, DIMENSION, dtype=np.float32)
    positions = spread * rng.standard_normal((speakers.max() + 1, DIMENSION), np.float32)
    people = [f"{name}{speaker:05}" for speaker in speakers]
    ids = [f"{person}-{number:07}" for number, person in enumerate(people)]
    with (folder / f"{name}.ark").open("wb") as file:
        for first in range(0, len(ids), 4096):
            block = positions[speakers[first : first + 4096]]
            vectors = (block + rng.standard_normal(block.shape, np.float32)) @ mixing + shift
            kaldiio.save_ark(file, dict(zip(ids[first : first + 4096], vectors, strict=True)))
    (folder / name).mkdir()
    write_columns(folder / name / "utt2spk", [pa.array(ids), pa.array(people)])
    return pa.array(ids)


def write_trials(folder: Path, ids: pa.Array, enrol: np.ndarray, test: np.ndarray, same: np.ndarray) -> None:
    """`key` has labels. `pairs` has none, as Kaldi's scorer wants it."""
    columns = [pa.DictionaryArray.from_arrays(side, ids) for side in (enrol, test)]
    labels = pa.DictionaryArray.from_arrays(same.view(np.int8), ["nontarget", "target"])
    write_columns(folder / "pairs", columns)
    write_columns(folder / "key", [*columns, labels])


def write_dense_trials(folder: Path, enrolments: int = 200, tests: int = 18_000) -> np.ndarray:
    """The set `eval`, with each enrolment against each test: CN-Celeb's shape. Returns the labels."""
    speakers = (np.arange(enrolments + tests) % enrolments).astype(np.int16)
    enrol, test = np.indices((enrolments, tests), np.int32).reshape(2, -1)
    test += enrolments
    same = speakers[enrol] == speakers[test]
    write_trials(folder, write_set(folder, "eval", speakers, seed=3, shift=0.2), enrol, test, same)
    return same


def write_study(folder: Path, target: str, sets: Sequence[str], **sections: Any) -> None:
    """Also installs the environments that `target` needs, so that no timed run does."""
    study = {
        "corpora": {name: {"kaldi": name} for name in sets},
        "trials": {"list": {"file": "key", "from": "eval"}},
        "systems": {"outside": {"embeddings": [f"{name}.ark" for name in sets]}},
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(study | sections))
    make(target, folder, "--conda-create-envs-only")


def make(target: str, folder: Path, *options: str) -> Cost:
    return rules([target, "--configfile", "study.yaml", *options], folder)


def program(name: str, folder: Path, *arguments: str | Path) -> Cost:
    """Of a script in programs/, in the environment of the back end's rules, which has Kaldi's BLAS."""
    wanted = (ROOT / "envs/analysis.yaml").read_bytes()
    # Snakemake keeps a copy of each environment's file beside it.
    copy = next(path for path in (ROOT / ".snakemake/conda").glob("*.yaml") if path.read_bytes() == wanted)
    script = Path(__file__).parent / "programs" / f"{name}.py"
    return cost([copy.with_suffix("") / "bin/python", script, *arguments], folder)


def require_same_scores(ours: Path, peers: Path) -> None:
    a, b = (
        np.concatenate([block[2].cast(pa.float32()) for block in read_columns(path)])
        for path in (ours, peers)
    )
    if not (difference := np.abs(a - b).max()) < TOLERANCE:
        raise RuntimeError(f"{ours} differs from {peers} by up to {difference}")
