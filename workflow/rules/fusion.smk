rule measure_quality:
    """The quality measures of each side of a list, by a fusion's first stream."""
    input:
        unpack(lambda w: scoring.quality_inputs(w.fusion, w.trials)),
    output:
        scoring.quality("{fusion}", "{trials}"),
    log:
        files.log("fusions/{fusion}/{trials}.quality"),
    benchmark:
        usage.file("fusions/{fusion}/{trials}.quality")
    conda:
        "../../envs/analysis.yaml"
    resources:
        **needs.arrays,
    params:
        sets=lambda w: scoring.sets(scoring.measuring(w.fusion)[0], data.trial_sets(w.trials)),
        measures=lambda w: sorted(study.fusions[w.fusion]["quality"]),
        code=lambda w: digests.code("measure_quality"),
    script:
        "../scripts/measure_quality.py"


rule fit_fusion:
    """A fusion's weights, from the labelled trials of one task."""
    input:
        unpack(lambda w: scoring.scored(w.fusion, study.fusion_trials(w.fusion, w.task))),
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
        method=lambda w: scoring.fusion_method(w.fusion),
        p_target=lambda w: study.fusion_prior(w.fusion),
        code=lambda w: digests.code("fit_fusion"),
    script:
        "../scripts/fit_fusion.py"


rule fuse:
    """Fused scores, cross-validated wherever the list shares speakers with the one that was fitted on."""
    input:
        unpack(lambda w: scoring.fusion_inputs(w.fusion, w.trials)),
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
