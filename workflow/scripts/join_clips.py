from job import inputs, outputs, params, wildcards

from pathlib import Path

from farvox import tabular
from farvox.data.joining import Joiner

joiner, clips = Joiner(wildcards.set, **params.settings), tabular.read(Path(inputs.selected))
joined = joiner.write(clips, Path(outputs.audio), int(wildcards.shard), params.shards)
tabular.write(Path(outputs.table), joined)
