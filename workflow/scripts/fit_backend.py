from job import inputs, outputs, params

from pathlib import Path

from farvox.backend.fitting import EmbeddedSet, adapt, fit_backend, recentre
from farvox.backend.kaldi_files import import_backend

sets = {role: EmbeddedSet.read(*files) for role, files in params.roles.items()}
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
