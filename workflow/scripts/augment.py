from job import inputs, outputs, params, tables_by_name, wildcards

from pathlib import Path

from farvox import tabular
from farvox.augment.augmenter import Augmenter, augmented_copies
from farvox.data.recordings import shard
from farvox.data.rendered import write_audio

recordings = shard(tabular.read(Path(inputs.selected)), int(wildcards.shard), params.shards)
augmenter = Augmenter(tables_by_name(inputs.sounds), **params.settings)
copies = augmented_copies(recordings, augmenter, wildcards.set, params.seed)
tabular.write(Path(outputs.table), write_audio(Path(outputs.audio), copies))
