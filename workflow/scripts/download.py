from job import outputs, params, wildcards

from pathlib import Path

from farvox.data.provide import provide

provide(Path(wildcards.folder), **params.source)
Path(outputs[0]).touch()
