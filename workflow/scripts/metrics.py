from job import outputs, params

import json
from pathlib import Path

from farvox.reporting.measures import measure_list

Path(outputs[0]).write_text(json.dumps(measure_list(params.settings), indent=1))
