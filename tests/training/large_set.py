"""The memory of training on a set of VoxCeleb2's shape: `large_set.py ROWS` prints it in MB, as JSON.

Every row leads to the same audio, but its text is as long as a real one's. Loader processes are included.
"""

import contextlib
import json
import multiprocessing
import re
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.compute as pc
import soundfile

from farvox import tabular
from farvox.allocator import keep_freed_memory
from farvox.data.recordings import from_rows
from farvox.features.extraction import extract
from farvox.features.frontend import Frontend
from farvox.study.schema import defaults
from farvox.training.run import train_system

FRONTEND = defaults("frontend", pitch=False, vad=None, normalise="none")
ROWS_PER_SPEAKER, UNUSABLE_EVERY, WORKERS = 180, 1000, 4


def write_tables(folder, rows):
    path = folder / "voxceleb2-dev-aac-id00012-21Uxsk56VDQ-00001.wav"
    soundfile.write(path, np.random.default_rng(0).normal(0, 0.1, 13 * 16000), 16000)
    recording = from_rows([{"id": "a", "speaker": "a", "path": str(path)}])
    archives = (folder / f"features-fbank-voxceleb2-0.{suffix}" for suffix in ("ark", "vad.ark"))
    entry = extract(recording, Frontend(**FRONTEND), *archives)
    tabular.write(folder / "noise.arrow", recording)

    def text(numbers, width):
        return pc.utf8_lpad(pa.array(numbers).cast(pa.string()), width, "0")

    numbers = np.arange(rows)
    ids, speakers = text(numbers, 25), text(numbers // ROWS_PER_SPEAKER, 17)
    # 8.6 s on average.
    frames = np.random.default_rng(0).integers(430, 1290, rows, np.int32)
    problems = pc.if_else(numbers % UNUSABLE_EVERY == 0, "is silent", None)
    for name, table, columns in [
        ("recordings", recording, {"id": ids, "group": ids, "_origin": ids, "speaker": speakers}),
        ("features", entry, {"id": ids, "key": ids, "frames": frames, "problem": problems}),
    ]:
        repeated = table.take(np.zeros(rows, int))
        tabular.write(
            folder / f"{name}.arrow", pa.table(dict(zip(table.column_names, repeated, strict=True)) | columns)
        )


def train(folder):
    keep_freed_memory()
    objective = {"set": "train", "augment": {"noises": [{"set": "noise"}]}}
    network = {"architecture": "etdnn", "width": 0.01}
    training = {"steps": 40, "batch": 32, "validation": 0}
    system = defaults("system", network=network, objectives=[objective], training=training)
    recordings = {
        "train": tabular.read(folder / "recordings.arrow"),
        "noise": tabular.read(folder / "noise.arrow"),
    }
    features = {"train": tabular.read(folder / "features.arrow")}
    system["frontend"] = FRONTEND
    train_system(system, recordings, features, None, folder, seed=0, code="", workers=WORKERS)


def peaks(target, *arguments):
    """Of a process and its children, with shared pages counted once."""
    process = multiprocessing.get_context("fork").Process(target=target, args=arguments)
    process.start()
    found = {"with_mapped_files": 0, "own": 0}
    while process.is_alive():
        with contextlib.suppress(OSError, psutil.Error):
            family = [process, *psutil.Process(process.pid).children()]
            text = "".join(Path(f"/proc/{member.pid}/smaps_rollup").read_text() for member in family)
            for name, field in (("with_mapped_files", "Pss"), ("own", "Pss_Anon")):
                kilobytes = sum(map(int, re.findall(rf"^{field}: +(\d+)", text, re.MULTILINE)))
                found[name] = max(found[name], kilobytes // 1024)
        time.sleep(0.1)
    assert process.exitcode == 0
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        peaks(write_tables, Path(scratch), int(sys.argv[1]))
        print(json.dumps(peaks(train, Path(scratch))))
