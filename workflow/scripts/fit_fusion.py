from job import inputs, outputs, params

import json
from pathlib import Path

from farvox.errors import InputError
from farvox.evaluation.cross_validation import Scored, fit
from farvox.stored import FORMAT_VERSION

fitted = Scored.read(inputs.trials, inputs.streams, *inputs.quality)
name = Path(inputs.streams[0]).parent.name
if fitted.trials.is_target is None or fitted.trials.is_target.all() or not fitted.trials.is_target.any():
    raise InputError(f"Trials '{name}': fitting a fusion needs trials labelled target and non-target")
fusion = fit(fitted, params.p_target, **params.method)
weights = fusion.weights.tolist()
stored = {
    "format_version": FORMAT_VERSION,
    "streams": params.streams,
    "p_target": params.p_target,
    "fitted_on": name,
    "weights": weights[: fitted.streams],
    "quality": dict(zip(fitted.measures, weights[fitted.streams :], strict=True)),
    "offset": fusion.offset,
    "floor": fusion.floor,
}
Path(outputs[0]).write_text(json.dumps(stored, indent=1))
