from farvox.study import report_figures, report_page, report_tables
from farvox.study.report import Report

# Snakemake has taken the name `report`.
contents = Report(files)


include: "tables.smk"
include: "figures.smk"


rule stages_table:
    """Each stage's time and peak memory, from the benchmarks of the jobs in this plan."""
    input:
        contents.findings,
    output:
        **contents.table_files(contents.stages.name),
    log:
        files.log("tables/stages"),
    # Only the main process knows the plan.
    localrule: True
    conda:
        "../../envs/analysis.yaml"
    params:
        caption=contents.stages.caption,
        # Snakemake does not track a param that takes `output`: other targets must make nothing stale.
        stages=lambda w, output: usage.by_stage(workflow.rules, workflow.dag.jobs),
        code=lambda w: digests.code("stages_table"),
    script:
        "../scripts/stages_table.py"


rule page:
    """The report, as one self-contained page."""
    input:
        lambda w: report_page.page(contents).inputs,
    output:
        contents.page,
    log:
        files.log("report"),
    conda:
        "../../envs/analysis.yaml"
    resources:
        **needs.arrays,
    params:
        settings=lambda w: report_page.page(contents).settings,
        code=lambda w: digests.code("page"),
    script:
        "../scripts/page.py"
