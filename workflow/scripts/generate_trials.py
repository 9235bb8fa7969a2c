from job import inputs, outputs, params, wildcards

from pathlib import Path

from farvox import seeds, tabular
from farvox.data.trial_rules import Rules, generate_trials

rules = Rules(**{key: value for key, value in params.rules.items() if key not in ("enrol", "test")})
enrol, test = tabular.read(Path(inputs.enrol)), tabular.read(Path(inputs.test))
rng = seeds.generator(params.seed, "trials", wildcards.trials)
trials = generate_trials(enrol, test, rules, rng, f"trials.{wildcards.trials}")
trials.save(*map(Path, outputs.trials))
trials.write_key(Path(outputs.key))
