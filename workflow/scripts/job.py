"""Imported first by every script: settles the import path, the log and how errors are shown."""

import atexit
import gc
import logging
import os
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import TracebackType
from typing import Any

import farvox
from farvox.allocator import keep_freed_memory
from farvox.errors import InputError
from farvox.study.gpus import lease
from farvox.study.retries import MISTAKE

_snakemake = sys.modules["__main__"].snakemake
inputs, outputs, params = _snakemake.input, _snakemake.output, _snakemake.params
wildcards, threads = _snakemake.wildcards, _snakemake.threads
gpus = _snakemake.resources.get("gpu", 0)
_log = logging.getLogger("farvox")


def tables_by_name(paths: Iterable[str]) -> dict[str, Any]:
    """Tables by the name of their set or trial list."""
    from farvox import tabular

    return {Path(path).name.partition(".")[0]: tabular.read(Path(path)) for path in paths}


def _forget_the_launcher() -> None:
    """Snakemake hands a job the launcher's whole path. Only farvox, found by now, may come from there."""
    own = {Path(sys.prefix), Path(sys.base_prefix)}
    sys.path[:] = [entry for entry in sys.path if own.intersection(Path(entry).parents)]


def _keep_compiled_code_by_digest() -> None:
    """numba would reuse a compiled function after a change to another file that it draws on."""
    cache = Path(farvox.__file__).with_name("__pycache__") / f"numba-{params.get('code')}"
    # Nodes with different processors would race for the same file names.
    os.environ["NUMBA_CACHE_DIR"] = str(cache / os.environ.get("SLURMD_NODENAME", ""))


def _log_to_file_and_terminal() -> None:
    terminal = logging.StreamHandler()
    terminal.setFormatter(logging.Formatter(f"[{' '.join([_snakemake.rule, *wildcards])}] %(message)s"))
    _log.setLevel(logging.INFO)
    _log.addHandler(terminal)
    _log.addHandler(logging.FileHandler(_snakemake.log[0], "w", encoding="utf-8"))


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """A user's mistake is one message; anything else keeps its traceback."""
    if isinstance(error, InputError):
        _log.error("%s%s", MISTAKE, error)
    else:
        _log.error("".join(traceback.format_exception(kind, error, trace)))


_forget_the_launcher()
_keep_compiled_code_by_digest()
_log_to_file_and_terminal()
keep_freed_memory()
sys.excepthook = _report
if gpus:
    lease(gpus)
# Spares the exit a last collection over all of torch's objects.
atexit.register(gc.freeze)
