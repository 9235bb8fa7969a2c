from job import inputs, outputs, params, wildcards

from pathlib import Path

from farvox import tabular
from farvox.data.recordings import shard
from farvox.features.extraction import extract
from farvox.features.frontend import Frontend

recordings = shard(tabular.read(Path(inputs.table)), int(wildcards.shard), params.shards)
index = extract(recordings, Frontend(**params.frontend), Path(outputs.archive), Path(outputs.vad))
tabular.write(Path(outputs.entries), index)
