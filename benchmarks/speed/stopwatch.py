"""Times extraction inside a process, at the best of some settings."""

import json
import os
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

# From a corpus's folder, its files and some settings, to an archive of embeddings.
Work = Callable[..., None]


def worker_counts(device: str) -> list[int]:
    """Loader processes can only add to the CPU time, so they are tried only where wall time counts."""
    return [0] if device == "cpu" else sorted({min(4, os.cpu_count()), os.cpu_count()})


def time_corpora(work: Work, settings: Callable[[Path], Sequence[Mapping]], device: str) -> None:
    """Of each corpus here, with the fastest of its settings. Writes times.json."""
    clock = time.process_time if device == "cpu" else time.perf_counter

    def seconds(corpus: Path, files: list[Path], chosen: Mapping) -> float:
        began = clock()
        work(corpus, files, **chosen)
        return clock() - began

    times = {}
    for corpus in sorted(filter(Path.is_dir, Path().iterdir())):
        files, choices = sorted(corpus.glob("*.wav")), settings(corpus)
        work(corpus, files[:1] if device == "cpu" else files, **choices[0])
        runs = [{"seconds": seconds(corpus, files, chosen), **chosen} for chosen in choices]
        times[corpus.name] = min(runs, key=lambda run: run["seconds"])
    Path("times.json").write_text(json.dumps(times))
