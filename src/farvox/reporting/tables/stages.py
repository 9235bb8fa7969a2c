"""Each stage's time and peak memory, from Snakemake's benchmark files."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from farvox.reporting.table import DASH, Grid, Row, Table

COLUMNS = ["stage", "system", "jobs", "seconds", "longest_seconds", "peak_mb"]
NOTES = [
    "Times are by the clock, summed over jobs that may have run side by side. A job counts with its last "
    "attempt only, so training that was resumed, or found already done, took longer than shown.",
    "Memory is the largest job's resident memory, without the GPU's. It is sampled, every 30 s in a long "
    "job, and so may miss a short peak.",
]


def stages_table(caption: str, stages: Iterable[Mapping[str, Any]]) -> Table:
    records, rows, every_job = [], [], []
    for stage in stages:
        if jobs := list(_measurements(stage["files"])):
            records.append({"stage": stage["stage"], "system": stage["system"]} | _summary(jobs))
            rows.append(_row(", ".join(filter(None, [stage["stage"], stage["label"]])), records[-1]))
            every_job += jobs
    if every_job:
        rows.append(_row("Total", _summary(every_job), "total"))
    header = Row.of("Stage", "Jobs", "Time", "Longest job", "Peak memory (MB)")
    return Table(caption, [Grid([header], rows)], NOTES, COLUMNS, records)


def _measurements(paths: Iterable[str]) -> Iterator[dict[str, str]]:
    """A job has no file if that was deleted, which makes nothing stale."""
    for path in filter(Path.exists, map(Path, paths)):
        yield from csv.DictReader(path.read_text().splitlines(), delimiter="\t")


def _summary(jobs: list[dict[str, str]]) -> dict[str, Any]:
    seconds = [float(job["s"]) for job in jobs]
    # A job that ended before the first sample has NA. Snakemake's figures are in MiB.
    peaks = [float(job["max_rss"]) * 2**20 / 1e6 for job in jobs if job["max_rss"] not in ("NA", "-")]
    return {
        "jobs": len(jobs),
        "seconds": sum(seconds),
        "longest_seconds": max(seconds),
        "peak_mb": round(max(peaks)) if peaks else None,
    }


def _row(name: str, summary: Mapping[str, Any], style: str = "plain") -> Row:
    times = (_clock(summary[key]) for key in ("seconds", "longest_seconds"))
    peak = DASH if summary["peak_mb"] is None else f"{summary['peak_mb']:,}"
    return Row.of(name, f"{summary['jobs']:,}", *times, peak, style=style)


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"
