rule fit_fusion:
    """A fusion's weights, from the labelled trials of one task."""
    input:
        trials=lambda w: files.trials(study.fusion_trials(w.fusion, w.task)),
        streams=lambda w: files.streams(w.fusion, study.fusion_trials(w.fusion, w.task)),
    output:
        files.fusion("{fusion}", "{task}"),
    log:
        files.log("fusions/{fusion}.{task}"),
    benchmark:
        usage.file("fusions/{fusion}.{task}")
    conda:
        "../../envs/analysis.yaml"
    resources:
        **needs.arrays,
    params:
        streams=lambda w: study.fusions[w.fusion]["streams"],
        p_target=lambda w: study.fusion_prior(w.fusion),
        code=lambda w: digests.code("fit_fusion"),
    script:
        "../scripts/fit_fusion.py"


rule fuse:
    """Fused scores, cross-validated wherever the list shares speakers with the one that was fitted on."""
    input:
        unpack(lambda w: files.fusion_inputs(w.fusion, w.trials)),
        trials=files.trials("{trials}"),
    output:
        scores=files.scores("{trials}", "{fusion}"),
        notes=files.fusion_notes("{trials}", "{fusion}"),
    log:
        files.log("scores/{trials}/{fusion}"),
    benchmark:
        usage.file("scores/{trials}/{fusion}")
    conda:
        "../../envs/analysis.yaml"
    resources:
        **needs.arrays,
    params:
        folds=lambda w: study.fusions[w.fusion]["folds"],
        seed=study.seed,
        code=lambda w: digests.code("fuse"),
    script:
        "../scripts/fuse.py"
