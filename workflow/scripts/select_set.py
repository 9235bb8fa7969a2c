from job import inputs, outputs, params, tables_by_name, wildcards

from pathlib import Path

from farvox import tabular
from farvox.data.aliases import Aliases
from farvox.data.recordings import without_speakers
from farvox.data.sets import select

selected = select(list(tables_by_name(inputs.sources).values()), params.where, f"sets.{wildcards.set}")
for path in inputs.aliases:
    selected = Aliases.load(Path(path)).apply(selected)
tabular.write(Path(outputs[0]), without_speakers(selected) if params.drops_labels else selected)
