"""Features of the corpus in `speech/`, with the front end of `study.json`."""

import json
from pathlib import Path

from farvox import tabular
from farvox.allocator import keep_freed_memory
from farvox.archives.index import write_scp
from farvox.data.recordings import from_rows
from farvox.features.extraction import extract
from farvox.features.frontend import Frontend
from farvox.sources import sheet

keep_freed_memory()
frontend = Frontend(**json.loads(Path("study.json").read_text())["frontends"]["kaldi"])
recordings = from_rows(sheet.read(Path("speech/sheet.csv")))
index = extract(recordings, frontend, Path("farvox.ark"), Path("farvox.vad.ark"))
tabular.write(Path("farvox.arrow"), index)
write_scp(Path("farvox.scp"), index)
