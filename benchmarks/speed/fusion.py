"""The weights of six streams of 3.6 million scores, from score files and from arrays."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.speed import embeddings
from benchmarks.speed.embeddings import RESULTS
from benchmarks.speed.measure import Comparison
from farvox.data.score_files import write_scores
from farvox.data.trials import Trials

SEPARATIONS = (2.6, 2.7, 2.9, 3.0, 3.1, 3.2)
SCORES, WEIGHTS = f"{RESULTS}/scores/list", f"{RESULTS}/fusions/all.default.json"


def write_inputs(folder: Path) -> None:
    """Streams that share most of their errors, as a study's systems do, where its rules would put them."""
    is_target = embeddings.write_dense_trials(folder)
    backends = {str(number): {"fit": "eval"} for number in range(len(SEPARATIONS))}
    fusions = {"all": {"streams": [f"outside.{name}" for name in backends], "fit": "list"}}
    embeddings.write_study(folder, WEIGHTS, ["eval"], backends=backends, fusions=fusions)
    embeddings.make(f"{RESULTS}/trials/list.txt", folder)
    trials = Trials.load(*(folder / RESULTS / f"trials/list.{part}.arrow" for part in ("pairs", "members")))

    rng = np.random.default_rng(5)
    shared = 0.9 * rng.standard_normal(len(trials), np.float32)
    (folder / SCORES).mkdir(parents=True)
    np.save(folder / "labels.npy", is_target)
    for number, separation in enumerate(SEPARATIONS):
        own = 0.4 * rng.standard_normal(len(trials), np.float32) + np.float32(separation) * is_target
        scores = (3 + number) * (shared + own) - 10
        np.save(folder / f"stream.{number}.npy", scores)
        write_scores(folder / SCORES / f"outside.{number}.txt", trials, scores)


def require_same_optimum(ours: Path, peers: Path) -> None:
    a, b = (json.loads(path.read_text()) for path in (ours, peers))
    if not np.allclose([*a["weights"], a["offset"]], [*b["weights"], b["offset"]], rtol=1e-3, atol=1e-4):
        raise RuntimeError(f"The fusions differ: {a} and {b}")


def run(folder: Path) -> Iterator[Comparison]:
    write_inputs(folder)
    work, peer_name = "Fusion, 6 streams of 3.6 M trials", "scikit-learn"
    forms = {
        "arrays": [folder / "labels.npy", *sorted(folder.glob("stream.*.npy"))],
        "score files": [folder / "key", *sorted((folder / SCORES).iterdir())],
    }
    for form, files in forms.items():
        peer = embeddings.program("fuse_with_sklearn", folder, *files)
        library = embeddings.program("fuse", folder, *files)
        require_same_optimum(folder / "farvox.json", folder / "sklearn.json")
        yield Comparison(f"{work}: library, from {form}", peer_name, peer, library)

    # The peer reads the labels too.
    for stored in (folder / RESULTS / "trials").iterdir():
        stored.unlink()
    rules = embeddings.make(WEIGHTS, folder, "--allowed-rules", "read_trials", "fit_fusion")
    require_same_optimum(folder / WEIGHTS, folder / "sklearn.json")
    yield Comparison(f"{work}: rules, from score files", peer_name, peer, rules)
