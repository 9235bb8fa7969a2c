from job import outputs, params

import os
from pathlib import Path

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

from farvox.data.hub import download

download(**params.source, names=params.names, folder=Path(outputs[0]))
