from job import inputs, outputs, wildcards

from pathlib import Path

from farvox import tabular
from farvox.data.recordings import checked

copies = tabular.concatenate(tabular.read(Path(path)) for path in inputs)
tabular.write(Path(outputs[0]), checked(copies, f"sets.{wildcards.set}"))
