"""Makes a machine seem to have GPUs."""

import os
import uuid


def pretend_gpus(folder, count):
    """The variables under which `nvidia-smi` lists so many, with names that no real run shares."""
    names = [f"GPU-{uuid.uuid4()}" for _ in range(count)]
    listing = "".join(f"echo 'GPU {index}: Stand-in (UUID: {name})'\n" for index, name in enumerate(names))
    (folder / "nvidia-smi").write_text(f"#!/bin/sh\n{listing}")
    (folder / "nvidia-smi").chmod(0o755)
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}", "CUDA_VISIBLE_DEVICES": ",".join(names)}
