"""`./run bench [name ...]`. A benchmark is a module whose `run(folder)` yields comparisons."""

import argparse
import importlib
import tempfile
from pathlib import Path

NAMES = ("features", "fbank", "reverberation", "backend", "sparse", "fusion", "extraction", "training")

parser = argparse.ArgumentParser(prog="./run bench")
parser.add_argument("names", nargs="*", choices=NAMES, help="all of them by default")
names = parser.parse_args().names or NAMES
print("| Work | Peer | Peer, CPU s | farvox, CPU s | Ratio | farvox, MB |\n|---|---|--:|--:|--:|--:|")
for name in names:
    with tempfile.TemporaryDirectory(prefix="farvox-bench-") as folder:
        for comparison in importlib.import_module(f"benchmarks.speed.{name}").run(Path(folder)):
            print(comparison, flush=True)
