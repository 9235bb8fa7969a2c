rule metrics:
    """EER, DCF and Cllr of all a list's score files, if it has labels."""
    input:
        lambda w: report_tables.metrics(contents, w.trials, w.get("table")).inputs,
    output:
        contents.metrics_file("{trials}"),
    log:
        files.log("metrics/{trials}"),
    benchmark:
        usage.file("metrics/{trials}")
    conda:
        "../../envs/analysis.yaml"
    resources:
        **needs.arrays,
    params:
        settings=lambda w: report_tables.metrics(contents, w.trials, w.get("table")).settings,
        code=lambda w: digests.code("metrics"),
    script:
        "../scripts/metrics.py"


# So that a table of some systems does not wait for the others.
use rule metrics as table_metrics with:
    output:
        contents.metrics_file("{trials}", "{table}"),
    log:
        files.log("metrics/{table}/{trials}"),
    benchmark:
        usage.file("metrics/{table}/{trials}")
    wildcard_constraints:
        table=one_of(contents.tables.of_kind("results", "comparison")),


rule results_table:
    """Systems and fusions by trial list and back end."""
    input:
        lambda w: report_tables.results(contents, w.table).inputs,
    output:
        **contents.table_files("{table}"),
    log:
        files.log("tables/{table}"),
    benchmark:
        usage.file("tables/{table}")
    wildcard_constraints:
        table=one_of(contents.tables.of_kind("results")),
    conda:
        "../../envs/analysis.yaml"
    resources:
        **needs.arrays,
    params:
        settings=lambda w: report_tables.results(contents, w.table).settings,
        code=lambda w: digests.code("results_table"),
    script:
        "../scripts/results_table.py"


rule comparison_table:
    """Whether score files really differ from a baseline."""
    input:
        lambda w: report_tables.comparison(contents, w.table).inputs,
    output:
        **contents.table_files("{table}"),
    log:
        files.log("tables/{table}"),
    benchmark:
        usage.file("tables/{table}")
    wildcard_constraints:
        table=one_of(contents.tables.of_kind("comparison")),
    conda:
        "../../envs/analysis.yaml"
    resources:
        **needs.arrays,
    params:
        settings=lambda w: report_tables.comparison(contents, w.table).settings,
        code=lambda w: digests.code("comparison_table"),
    script:
        "../scripts/comparison_table.py"


rule breakdown_table:
    """One list's results by the conditions of its recordings."""
    input:
        lambda w: report_tables.breakdown(contents, w.table).inputs,
    output:
        **contents.table_files("{table}"),
    log:
        files.log("tables/{table}"),
    benchmark:
        usage.file("tables/{table}")
    wildcard_constraints:
        table=one_of(contents.tables.of_kind("breakdown")),
    conda:
        "../../envs/analysis.yaml"
    resources:
        **needs.arrays,
    params:
        settings=lambda w: report_tables.breakdown(contents, w.table).settings,
        code=lambda w: digests.code("breakdown_table"),
    script:
        "../scripts/breakdown_table.py"


rule architecture_table:
    """Networks, layer by layer. They are built, but not trained."""
    input:
        lambda w: report_tables.architecture(contents, w.table).inputs,
    output:
        **contents.table_files("{table}"),
    log:
        files.log("tables/{table}"),
    benchmark:
        usage.file("tables/{table}")
    wildcard_constraints:
        table=one_of(contents.tables.of_kind("architecture")),
    conda:
        "../../envs/torch.yaml"
    resources:
        **needs.arrays,
    params:
        settings=lambda w: report_tables.architecture(contents, w.table).settings,
        code=lambda w: digests.code("architecture_table"),
    script:
        "../scripts/architecture_table.py"


rule data_table:
    """The size of sets, and what is made of them."""
    input:
        lambda w: report_tables.data(contents, w.table).inputs,
    output:
        **contents.table_files("{table}"),
    log:
        files.log("tables/{table}"),
    benchmark:
        usage.file("tables/{table}")
    wildcard_constraints:
        table=one_of(contents.tables.of_kind("data")),
    conda:
        "../../envs/data.yaml"
    resources:
        **needs.arrays,
    params:
        settings=lambda w: report_tables.data(contents, w.table).settings,
        code=lambda w: digests.code("data_table"),
    script:
        "../scripts/data_table.py"
