"""Starts Snakemake on the workflow, with conda at hand."""

import asyncio
import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / ".farvox"


@contextmanager
def installing(prefix: Path) -> Iterator[int]:
    """Waits for anyone else who installs there. An installer that is handed the descriptor holds the lock
    for as long as it lives, even if this process is killed."""
    prefix.parent.mkdir(exist_ok=True)
    with prefix.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield lock.fileno()


def provide_conda() -> None:
    """Put `conda` on PATH, installing it from conda-forge if the machine has none."""
    if shutil.which("conda"):
        return
    prefix = TOOLS / "conda"
    finished = prefix / ".installed"
    with installing(prefix) as lock:
        if not finished.exists():
            _install_conda(prefix, lock)
            finished.touch()
    os.environ["PATH"] = os.pathsep.join([str(prefix / "condabin"), os.environ["PATH"]])


def _install_conda(prefix: Path, lock: int) -> None:
    print(f"Installing conda in {prefix}", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    asyncio.run(_link_conda(prefix))
    (prefix / ".condarc").write_text("channels: [conda-forge]\nchannel_priority: strict\n")
    # Unlinked first, since it may be a link into the package cache.
    (prefix / "bin/activate").unlink()
    shutil.copy(Path(__file__).with_name("activate.sh"), prefix / "bin/activate")
    # Every run starts conda several times, and rattler leaves it without bytecode.
    compile_all = [str(prefix / "bin/python"), "-m", "compileall", "-qq", "-j0", str(prefix / "lib")]
    subprocess.run(compile_all, check=False, pass_fds=[lock])


async def _link_conda(prefix: Path) -> None:
    import rattler

    packages = await rattler.solve(
        ["conda-forge"], ["conda>=24.7.1", "python=3.12"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(packages, target_prefix=prefix, show_progress=False)


def targets_first(arguments: Sequence[str]) -> list[str]:
    """Snakemake would take a target that follows `--configfile study.yaml` for another config file."""
    targets: list[str] = []
    rest: list[str] = []
    option = None
    for argument in arguments:
        option = argument if argument.startswith("-") else option
        is_target = option in ("--configfile", "--configfiles") and argument.startswith("results/")
        (targets if is_target else rest).append(argument)
    return targets + rest


def run_workflow(arguments: Sequence[str]) -> NoReturn:
    provide_conda()
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
    os.execv(sys.executable, [*snakemake, *targets_first(arguments)])
