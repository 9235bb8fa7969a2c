from job import outputs, params

from pathlib import Path

from farvox import tabular
from farvox.data import recordings
from farvox.sources.kinds import READERS
from farvox.sources.rows import stamp

# With the stamp in it, the table changes whenever the audio does.
rows = (row | {"_stamp": stamp(row)} for row in READERS[params.kind](Path(params.path)))
tabular.write(Path(outputs[0]), recordings.checked(recordings.from_rows(rows), params.path))
