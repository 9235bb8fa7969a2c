from job import outputs, params

from pathlib import Path

from farvox import tabular
from farvox.data.layouts.scan import scan

tabular.write(Path(outputs[0]), scan(params.layout, params.key, params.folders, params.parts))
