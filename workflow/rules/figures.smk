rule det_figure:
    """Misses against false alarms, one panel a trial list."""
    input:
        lambda w: report_figures.det(contents, w.figure).inputs,
    output:
        **contents.figure_files("{figure}"),
    log:
        files.log("figures/{figure}"),
    benchmark:
        usage.file("figures/{figure}")
    wildcard_constraints:
        figure=one_of(contents.figures.of_kind("det")),
    conda:
        "../../envs/analysis.yaml"
    resources:
        **needs.arrays,
    params:
        settings=lambda w: report_figures.det(contents, w.figure).settings,
        code=lambda w: digests.code("det_figure"),
    script:
        "../scripts/det_figure.py"


rule bayes_error_figure:
    """actDCF and minDCF over target priors, one panel a trial list."""
    input:
        lambda w: report_figures.bayes_error(contents, w.figure).inputs,
    output:
        **contents.figure_files("{figure}"),
    log:
        files.log("figures/{figure}"),
    benchmark:
        usage.file("figures/{figure}")
    wildcard_constraints:
        figure=one_of(contents.figures.of_kind("bayes_error")),
    conda:
        "../../envs/analysis.yaml"
    resources:
        **needs.arrays,
    params:
        settings=lambda w: report_figures.bayes_error(contents, w.figure).settings,
        code=lambda w: digests.code("bayes_error_figure"),
    script:
        "../scripts/bayes_error_figure.py"


rule distributions_figure:
    """Target and non-target scores, one panel a score file."""
    input:
        lambda w: report_figures.distributions(contents, w.figure).inputs,
    output:
        **contents.figure_files("{figure}"),
    log:
        files.log("figures/{figure}"),
    benchmark:
        usage.file("figures/{figure}")
    wildcard_constraints:
        figure=one_of(contents.figures.of_kind("distributions")),
    conda:
        "../../envs/analysis.yaml"
    resources:
        **needs.arrays,
    params:
        settings=lambda w: report_figures.distributions(contents, w.figure).settings,
        code=lambda w: digests.code("distributions_figure"),
    script:
        "../scripts/distributions_figure.py"


rule training_figure:
    """Loss and accuracy during training."""
    input:
        lambda w: report_figures.training(contents, w.figure).inputs,
    output:
        **contents.figure_files("{figure}"),
    log:
        files.log("figures/{figure}"),
    benchmark:
        usage.file("figures/{figure}")
    wildcard_constraints:
        figure=one_of(contents.figures.of_kind("training")),
    conda:
        "../../envs/analysis.yaml"
    resources:
        **needs.arrays,
    params:
        settings=lambda w: report_figures.training(contents, w.figure).settings,
        code=lambda w: digests.code("training_figure"),
    script:
        "../scripts/training_figure.py"


rule tsne_figure:
    """Several systems' embeddings of the same utterances."""
    input:
        lambda w: report_figures.tsne(contents, w.figure).inputs,
    output:
        **contents.figure_files("{figure}"),
    log:
        files.log("figures/{figure}"),
    benchmark:
        usage.file("figures/{figure}")
    wildcard_constraints:
        figure=one_of(contents.figures.of_kind("tsne")),
    conda:
        "../../envs/analysis.yaml"
    resources:
        **needs.arrays,
    params:
        settings=lambda w: report_figures.tsne(contents, w.figure).settings,
        code=lambda w: digests.code("tsne_figure"),
    script:
        "../scripts/tsne_figure.py"


rule fusion_figure:
    """A fusion's streams and fitted weights."""
    input:
        lambda w: report_figures.fusion(contents, w.figure).inputs,
    output:
        **contents.figure_files("{figure}"),
    log:
        files.log("figures/{figure}"),
    benchmark:
        usage.file("figures/{figure}")
    wildcard_constraints:
        figure=one_of(contents.figures.of_kind("fusion")),
    conda:
        "../../envs/analysis.yaml"
    resources:
        **needs.arrays,
    params:
        settings=lambda w: report_figures.fusion(contents, w.figure).settings,
        code=lambda w: digests.code("fusion_figure"),
    script:
        "../scripts/fusion_figure.py"
