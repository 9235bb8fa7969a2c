# Where jobs run, and what happens when they or Snakemake die. docs/clusters.md explains each choice.
from contextlib import contextmanager

from snakemake.jobs import Job
from snakemake.persistence import PersistenceBase

from farvox.study import retries, runs


# These take seconds, and a Slurm queue takes longer.
localrules:
    aliases,
    select_set,
    select_sources,
    select_unlabelled,
    join_copies,
    check,
    index_features,
    index_embeddings,
    results_table,
    comparison_table,
    architecture_table,
    training_figure,
    fusion_figure,
    page,


submits = needs.on_cluster and workflow.is_main_process
if submits:
    # The default profile's `cores: all` would hold every job to the submit host's size.
    workflow.register_resource("_cores", None)
    workflow.resource_settings.cores = None

if submits and needs.is_small:

    localrules:
        read_trials,
        generate_trials,
        cluster,
        fit_backend,
        score,
        measure_quality,
        fit_fusion,
        fuse,
        metrics,
        table_metrics,
        breakdown_table,
        data_table,
        det_figure,
        bayes_error_figure,
        distributions_figure,
        tsne_figure,


if needs.on_gpus:
    allowed = workflow.global_resources.get("gpu")
    workflow.register_resource("gpu", needs.gpus_at_once(allowed.value if allowed else None))


# Snakemake has no setting for what follows, so three of its methods are replaced.
@contextmanager
def lock_the_study(persistence):
    """Its own lock outlives a killed run, and is removed by any other study that ends."""
    slurm = getattr(workflow, "executor_settings", None)
    run = runs.Run(submits_to_slurm=hasattr(slurm, "jobname_prefix"))
    if run.submits_to_slurm:
        slurm.jobname_prefix = f"{slurm.jobname_prefix or 'farvox'}-{run.token}"
    try:
        with runs.exclusive(persistence.path / "runs" / f"{study.name}.lock", run):
            # A job that has just been cancelled removed its files, which Snakemake had already seen.
            workflow.iocache.clear()
            yield
    except InputError as error:
        raise WorkflowError(str(error)) from None


async def leave_incomplete(persistence, job):
    """Only the main process records a job's params. Without it, the job must not count as done."""


def restart_times(job):
    allowed = job.rule.restart_times
    return 0 if allowed and retries.reports_a_mistake(job.log) else allowed


PersistenceBase.lock = lock_the_study
Job.restart_times = property(restart_times)
if workflow.remote_exec:
    PersistenceBase.finished = leave_incomplete
