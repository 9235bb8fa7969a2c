rule train:
    """Trains a system, or resumes it from its folder under checkpoints/."""
    input:
        unpack(lambda w: files.training_data(w.system)),
        checked=ancient(files.check),
    output:
        model=files.model("{system}"),
        history=files.history("{system}"),
    log:
        files.log("models/{system}"),
    benchmark:
        usage.file("models/{system}")
    wildcard_constraints:
        system=one_of(name for name, system in study.systems.items() if "embeddings" not in system),
    conda:
        needs.network_environment
    threads: needs.training_threads
    resources:
        **needs.training,
    params:
        system=lambda w: study.system(w.system),
        runs=lambda w: f"{files.results}/checkpoints/{w.system}",
        seed=study.seed,
        code=lambda w: digests.code("train"),
    script:
        "../scripts/train.py"
