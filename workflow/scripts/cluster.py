from job import inputs, outputs, params, wildcards

from pathlib import Path

from farvox import tabular
from farvox.backend.clustering import pseudo_labelled
from farvox.backend.fitting import EmbeddedSet

embedded = EmbeddedSet.read(inputs.table, inputs.shards)
labelled = pseudo_labelled(embedded, wildcards.set, params.speakers, params.smallest, params.seed)
tabular.write(Path(outputs.table), labelled)
with Path(outputs.listing).open("w", encoding="utf-8") as file:
    file.writelines(f"{row['id']} {row['speaker']}\n" for row in tabular.rows(labelled))
