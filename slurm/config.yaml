# snakemake --profile slurm. It adds to profiles/default. Downloads run on the submit host, all else on CPU nodes.
executor: slurm
jobs: 100
latency-wait: 60
# Add your site's slurm_account and slurm_partition here.
default-resources:
  mem_mb: 8000
  runtime: 4h
set-threads:
  train: 16
set-resources:
  # A job that runs out of time resumes from its checkpoint in the next run.
  train: {mem_mb: 32000, runtime: 48h}
  embed: {runtime: 24h}
