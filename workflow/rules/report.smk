from farvox.study import report_figures, report_page, report_tables
from farvox.study.report import Report

# Snakemake has taken the name `report`.
contents = Report(files)


include: "tables.smk"
include: "figures.smk"


rule page:
    """The report, as one self-contained page."""
    input:
        lambda w: report_page.page(contents).inputs,
    output:
        contents.page,
    log:
        files.log("report"),
    benchmark:
        usage.file("report")
    conda:
        "../../envs/analysis.yaml"
    resources:
        **needs.arrays,
    params:
        settings=lambda w: report_page.page(contents).settings,
        code=lambda w: digests.code("page"),
    script:
        "../scripts/page.py"
