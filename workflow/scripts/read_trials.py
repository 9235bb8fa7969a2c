from job import inputs, outputs, tables_by_name, wildcards

from pathlib import Path

from farvox.data.sets import select
from farvox.data.trial_files import read_trials

recordings = select(list(tables_by_name(inputs.sets).values()), {}, f"trials.{wildcards.trials}")
trials = read_trials(Path(inputs.file), recordings, Path(inputs.models) if inputs.get("models") else None)
trials.save(*map(Path, outputs.trials))
trials.write_key(Path(outputs.key))
