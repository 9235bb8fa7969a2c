"""`./run test`, `./run bench` and `./run python`: commands in the development environment."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from farvox.launcher import ROOT, TOOLS, installing, provide_conda

CHECKS = [
    "ruff check .",
    "ruff format --check .",
    "mypy",
    "snakefmt --check Snakefile workflow/rules",
    "snakemake --lint",
    "lint-imports",
]


def environment(name: str) -> Path:
    """The conda environment of envs/<name>.yaml, made anew whenever that file changes."""
    wanted = ROOT / "envs" / f"{name}.yaml"
    prefix = TOOLS / name
    installed = prefix / wanted.name
    with installing(prefix) as lock:
        if not installed.exists() or installed.read_bytes() != wanted.read_bytes():
            print(f"Installing {wanted.name} in {prefix}", file=sys.stderr)
            shutil.rmtree(prefix, ignore_errors=True)
            create = ["conda", "env", "create", "--quiet", "--prefix", str(prefix), "--file", str(wanted)]
            subprocess.run(create, check=True, stdout=sys.stderr, pass_fds=[lock])
            shutil.copy(wanted, installed)
    return prefix


def main(command: str, *arguments: str) -> None:
    provide_conda()
    os.environ["PATH"] = os.pathsep.join([str(environment("dev") / "bin"), os.environ["PATH"]])
    os.environ["PYTHONPATH"] = str(ROOT / "src")
    if command == "python":
        os.execvp("python", ["python", *arguments])

    os.environ["KALDI_BIN"] = str(environment("kaldi") / "bin")
    os.chdir(ROOT)
    if command == "bench":
        os.execvp("python", ["python", "-m", "benchmarks.speed", *arguments])

    for check in [] if arguments else CHECKS:
        print(f"$ {check}", flush=True)
        if subprocess.run(check.split()).returncode:
            sys.exit(f"Failed: {check}")
    os.execvp("python", ["python", "-m", "pytest", *arguments])


if __name__ == "__main__":
    main(*sys.argv[1:])
