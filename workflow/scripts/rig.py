from job import inputs, outputs, params, tables_by_name, wildcards

from pathlib import Path

from farvox import tabular
from farvox.data.recordings import shard
from farvox.data.rendered import write_audio
from farvox.simulate.rig import Rig, render

settings = dict(params.settings)
noises = tables_by_name(inputs.sounds).get(settings.pop("noises"))
recordings = shard(tabular.read(Path(inputs.selected)), int(wildcards.shard), params.shards)
takes = render(recordings, noises, Rig(**settings), wildcards.set, params.seed)
tabular.write(Path(outputs.table), write_audio(Path(outputs.audio), takes))
