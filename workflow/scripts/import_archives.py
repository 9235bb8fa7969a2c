from job import inputs, outputs, params

from pathlib import Path

from farvox import tabular
from farvox.archives.foreign import copy_entries

ids = tabular.read(Path(inputs.table))["id"].to_pylist()
sources = [Path(path) for path in inputs.archives]
index = copy_entries(sources, ids, Path(outputs.archive), axes=2 if params.frontend else 1)
tabular.write(Path(outputs.entries), tabular.annotate(index, {"frontend": params.frontend}))
