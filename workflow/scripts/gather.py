from job import inputs, outputs

from pathlib import Path

from farvox import tabular
from farvox.archives.index import gather, write_scp

index = gather([tabular.read(Path(path)) for path in inputs.shards], tabular.read(Path(inputs.table))["id"])
tabular.write(Path(outputs.entries), index)
write_scp(Path(outputs.scp), index)
