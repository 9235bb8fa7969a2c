"""What each kind of job asks Snakemake for: threads, memory, time and GPUs."""

import math
import os
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from farvox.study import ROOT, costs, gpus
from farvox.study.costs import Cost
from farvox.study.plan import Study

START_UP_MB, MEMORY_MARGIN, MOST_MEMORY_GROWTH = 500, 1.5, 3
START_UP_MINUTES, TIME_MARGIN, LONGEST_MINUTES = 10, 3, 24 * 60
MOST_THREADS, THREADS_PER_GPU = 16, 8
# By arithmetic: 20 TFLOP/s against a core's 0.06, less what small networks cannot use.
CORES_PER_GPU = 200
SMALL_STUDY = 20_000  # recordings in its largest set

Resources = dict[str, Any]


class Needs:
    """Each attribute named for a kind of job is a rule's `resources`, as in `**needs.audio`."""

    def __init__(self, study: Study, cores: int) -> None:
        self.study, self.cores = study, cores
        # slurm/config.yaml sets it, and jobs inherit it.
        self.on_cluster = bool(os.environ.get("FARVOX_ON_CLUSTER"))
        self.on_gpus = self._device() == "cuda"
        self.network_environment = str(ROOT / "envs" / ("torch-cuda.yaml" if self.on_gpus else "torch.yaml"))
        self.training_gpus = study.config["gpus"] if self.on_gpus else 0

        size, shards = study.data.size, study.data.shards
        self.listing = _resources(lambda w, _: costs.listing(size(w.set)))
        self.corpus = _resources(lambda w, _: costs.audio(size(w.set), 1))
        self.audio = _resources(lambda w, _: costs.audio(size(w.set), shards(w.set)))
        self.arrays = _resources(lambda _, inputs: costs.arrays(_bytes(inputs)))
        self.training = _resources(lambda w, _: self._training(w.system), self.training_gpus)
        self.extraction = _resources(lambda w, inputs: self._extraction(w.system, inputs), int(self.on_gpus))
        if self.on_gpus:
            # A system without objectives only copies the model that it starts from.
            self.training["gpu"] = lambda w: self.training_gpus if study.trained_sets(w.system) else 0

    @property
    def is_small(self) -> bool:
        """Whether scoring takes less time than a wait in the queue."""
        return all(self.study.data.size(name) <= SMALL_STUDY for name in self.study.data.names)

    def gpus_at_once(self, allowed: int | None) -> int | None:
        """Never fewer than one job asks for: Snakemake would quietly lower its request."""
        limits = [allowed, None if self.on_cluster else self._gpus_here]
        limit = min((limit for limit in limits if limit is not None), default=None)
        return None if limit is None else max(limit, self.training_gpus)

    def training_threads(self, wildcards: Any) -> int:
        if self.on_cluster:
            return self._cluster_threads(self._training(wildcards.system), self.training_gpus)
        at_once = len(self.study.systems)
        if self.on_gpus:
            at_once = min(at_once, self._gpus_here // self.training_gpus)
        return max(1, self.cores // max(1, at_once))

    def extraction_threads(self, wildcards: Any, input: Iterable[str]) -> int:
        """Local shards run side by side instead. A GPU needs one thread to feed it and one to read."""
        if self.on_gpus:
            return 2
        if not self.on_cluster:
            return 1
        # Snakemake also asks before the inputs exist.
        return self._cluster_threads(self._extraction(wildcards.system, filter(os.path.exists, input)), 0)

    def _device(self) -> str:
        if self.study.config["device"] != "auto":
            return self.study.config["device"]
        return "cuda" if self.on_cluster or self._gpus_here else "cpu"

    @cached_property
    def _gpus_here(self) -> int:
        return len(gpus.visible()) if gpus.installed() else 0

    def _training(self, system: str) -> Cost:
        recordings = {name: self.study.data.size(name) for name in self.study.trained_sets(system)}
        return costs.training(self.study.systems[system], recordings)

    def _extraction(self, system: str, inputs: Iterable[str]) -> Cost:
        archives = (path for path in inputs if path.endswith(".ark"))
        return costs.extraction(self.study.systems[system], _bytes(archives))

    @staticmethod
    def _cluster_threads(cost: Cost, gpu_count: int) -> int:
        """One for each hour of work."""
        most = THREADS_PER_GPU * gpu_count or MOST_THREADS
        return min(max(1, gpu_count, math.ceil(cost.core_seconds / 3600)), most)


def _resources(cost: Callable[[Any, Iterable[str]], Cost], gpu_count: int = 0) -> Resources:
    """Snakemake passes these functions' arguments by name. Each GPU has a process of its own."""

    def megabytes(wildcards: Any, input: Iterable[str], attempt: int) -> int:
        expected = START_UP_MB + cost(wildcards, input).megabytes
        return math.ceil(expected * max(1, gpu_count) * MEMORY_MARGIN * min(attempt, MOST_MEMORY_GROWTH))

    def minutes(wildcards: Any, input: Iterable[str], attempt: int, threads: int) -> int:
        expected = cost(wildcards, input).core_seconds / 60 / (CORES_PER_GPU * gpu_count or threads)
        first = START_UP_MINUTES + math.ceil(TIME_MARGIN * expected)
        return min(first * 2 ** (attempt - 1), LONGEST_MINUTES)

    # Slurm would otherwise spread a job's GPUs over several nodes.
    return {"mem_mb": megabytes, "runtime": minutes} | ({"gpu": gpu_count, "nodes": 1} if gpu_count else {})


def _bytes(paths: Iterable[str]) -> int:
    return sum(Path(path).stat().st_size for path in paths)
