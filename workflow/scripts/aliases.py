from job import inputs, outputs, tables_by_name

from pathlib import Path

from farvox.data.aliases import resolve_aliases, speakers_in

known, tested = (speakers_in(tables_by_name(paths).values()) for paths in (inputs.corpora, inputs.tested))
resolve_aliases(Path(inputs.file), known, tested).save(Path(outputs[0]))
