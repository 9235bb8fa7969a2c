# snakemake --profile slurm. It adds to profiles/default, and docs/clusters.md explains it.

# With this variable, `device: auto` means cuda and jobs get threads by their size. It is not a `config` entry,
# which would override the study's own choice and be lost to any --config.
__use_yte__: true
__definitions__:
  - import os; os.environ["FARVOX_ON_CLUSTER"] = "1"

executor: slurm
jobs: 100
latency-wait: 60
keep-going: true
# No job asks for more than a day, so this also bounds a training run. Raise it if your site's limit is shorter.
retries: 8
# Slurm itself restarts a job that is pre-empted, or whose node fails.
slurm-requeue: true

# For a rule that states no resources. Add your site's slurm_account and slurm_partition here.
default-resources:
  mem_mb: 4000 * min(attempt, 3)
  runtime: 60 * attempt

# If GPUs have a partition of their own:
# set-resources:
#   train: {slurm_partition: gpu}
#   embed: {slurm_partition: gpu}
