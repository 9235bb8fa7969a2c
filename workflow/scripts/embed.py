from job import inputs, outputs

from pathlib import Path

from farvox import tabular
from farvox.embedding import extract

index = extract(Path(inputs.model), tabular.read(Path(inputs.entries)), Path(outputs.archive))
tabular.write(Path(outputs.entries), index)
