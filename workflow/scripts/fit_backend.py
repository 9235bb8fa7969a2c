from job import inputs, outputs, params

from pathlib import Path

from farvox.backend.fitting import EmbeddedSet, adapt, add_cohort, fit_backend, interpolate, recentre
from farvox.backend.kaldi_files import import_backend

sets = {role: EmbeddedSet.read(*files) for role, files in params.roles.items()}
settings = params.settings

if "fit" in sets:
    fitting = {key: settings[key] for key in ("scoring", "lda", "iterations", "shrinkage")}
    backend = fit_backend(sets["fit"], **fitting)
else:
    lda, plda = (Path(inputs.get(name)) if inputs.get(name) else None for name in ("lda", "plda"))
    backend = import_backend(Path(inputs.mean), lda, plda)
if "centre" in sets:
    backend = recentre(backend, sets["centre"])
if "adapt" in sets:
    backend = adapt(backend, sets["adapt"], settings["scales"], settings["adaptation"])
if "interpolate" in sets:
    fitting = {key: settings[key] for key in ("iterations", "shrinkage")}
    backend = interpolate(backend, sets["interpolate"], settings["in_domain_weight"], **fitting)
if "cohort" in sets:
    backend = add_cohort(backend, sets["cohort"], settings["cohort_top"])
backend.save(Path(outputs[0]))
