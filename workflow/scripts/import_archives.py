from job import inputs, outputs, params

from pathlib import Path

from farvox import tabular
from farvox.archives.foreign import copy_entries
from farvox.archives.vectors import import_vectors

ids = tabular.read(Path(inputs.table))["id"]
sources, archive = [Path(path) for path in inputs.archives], Path(outputs.archive)
if params.frontend:
    index = copy_entries(sources, ids.to_pylist(), archive, axes=2)
else:
    index = import_vectors(sources, ids, archive)
tabular.write(Path(outputs.entries), tabular.annotate(index, {"frontend": params.frontend}))
