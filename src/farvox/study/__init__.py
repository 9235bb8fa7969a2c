"""Resolves a config into names, dependencies and digests. It needs only what Snakemake brings."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
ROOT = PACKAGE.parents[1]
