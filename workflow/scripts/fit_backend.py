from job import inputs, outputs, params, tables_by_name

from pathlib import Path

from farvox import tabular
from farvox.archives.index import gather
from farvox.backend.fitting import EmbeddedSet, adapt, fit_backend, recentre
from farvox.backend.kaldi_files import import_backend

recordings, shards = tables_by_name(inputs.sets), [tabular.read(Path(path)) for path in inputs.shards]
sets = {
    role: EmbeddedSet(name, recordings[name], gather(shards, recordings[name]["id"]))
    for role, name in params.roles.items()
}
settings = params.settings

if "fit" in sets:
    backend = fit_backend(sets["fit"], settings["scoring"], settings["lda"], settings["iterations"])
else:
    lda, plda = (Path(inputs.get(name)) if inputs.get(name) else None for name in ("lda", "plda"))
    backend = import_backend(Path(inputs.mean), lda, plda)
if "centre" in sets:
    backend = recentre(backend, sets["centre"])
if "adapt" in sets:
    backend = adapt(backend, sets["adapt"], settings["scales"])
backend.save(Path(outputs[0]))
