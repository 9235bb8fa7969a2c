from job import outputs, params

from pathlib import Path

from farvox.reporting.page import page

Path(outputs[0]).write_text(page(params.settings), encoding="utf-8")
