"""Imported first by every script: settles the import path, the log and how errors are shown."""

import logging
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import TracebackType
from typing import Any

import farvox.errors

# Snakemake hands a job the launcher's whole path. Only farvox may come from there.
sys.path[:] = [
    entry
    for entry in sys.path
    if Path(entry).is_relative_to(sys.base_prefix) or Path(entry).is_relative_to(sys.prefix)
]

from farvox import tabular

_snakemake = sys.modules["__main__"].snakemake
inputs, outputs, params = _snakemake.input, _snakemake.output, _snakemake.params
wildcards, threads = _snakemake.wildcards, _snakemake.threads
_title = " ".join([_snakemake.rule, *wildcards])


def tables_by_name(paths: Iterable[str]) -> dict[str, Any]:
    """Tables by the name of their set or trial list."""
    return {Path(path).name.partition(".")[0]: tabular.read(Path(path)) for path in paths}


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """A user's mistake is one message; anything else keeps its traceback."""
    is_mistake = isinstance(error, farvox.errors.InputError)
    _log.error("Error: %s", error if is_mistake else "".join(traceback.format_exception(kind, error, trace)))


_terminal = logging.StreamHandler()
_terminal.setFormatter(logging.Formatter(f"[{_title}] %(message)s"))
_log = logging.getLogger("farvox")
_log.setLevel(logging.INFO)
_log.addHandler(_terminal)
_log.addHandler(logging.FileHandler(_snakemake.log[0], "w", encoding="utf-8"))
sys.excepthook = _report
