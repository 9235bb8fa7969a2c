from farvox.study.scoring import Scoring

scoring = Scoring(files)


rule fit_backend:
    """Fits or imports a back end for one system and task, adapts it, and stores its cohort in it."""
    input:
        unpack(lambda w: files.embedded(w.system, study.backend_sets(w.backend, w.task).values())),
        unpack(lambda w: study.backends[w.backend].get("kaldi", {})),
        checked=ancient(files.check),
    output:
        scoring.backend("{system}", "{backend}", "{task}"),
    log:
        files.log("backends/{system}/{backend}.{task}"),
    benchmark:
        usage.file("backends/{system}/{backend}.{task}")
    conda:
        "../../envs/analysis.yaml"
    resources:
        **needs.arrays,
    params:
        settings=lambda w: scoring.backend_settings(w.backend, w.task),
        roles=lambda w: {
            role: files.embedded_set(w.system, name)
            for role, name in study.backend_sets(w.backend, w.task).items()
        },
        code=lambda w: digests.code("fit_backend"),
    script:
        "../scripts/fit_backend.py"


rule score:
    """Scores every trial of a list."""
    input:
        unpack(lambda w: scoring.score_inputs(w.system, w.backend, w.trials)),
    output:
        files.scores("{trials}", "{system}.{backend}"),
    log:
        files.log("scores/{trials}/{system}.{backend}"),
    benchmark:
        usage.file("scores/{trials}/{system}.{backend}")
    conda:
        "../../envs/analysis.yaml"
    resources:
        **needs.arrays,
    params:
        sets=lambda w: scoring.sets(w.system, data.trial_sets(w.trials)),
        copies=lambda w: scoring.sets(w.system, scoring.copies(w.backend, w.trials)),
        code=lambda w: digests.code("score"),
    script:
        "../scripts/score.py"
