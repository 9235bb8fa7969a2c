rule read_trials:
    """A trial list from a file, with every name traced to its recordings."""
    input:
        unpack(lambda w: data.trial_files(w.trials)),
        sets=lambda w: files.tables(data.trial_sets(w.trials)),
    output:
        trials=files.trials("{trials}"),
        key="<results>/trials/{trials}.txt",
    log:
        files.log("trials/{trials}"),
    benchmark:
        usage.file("trials/{trials}")
    wildcard_constraints:
        trials=one_of(name for name, trials in study.trials.items() if "file" in trials),
    conda:
        "../../envs/data.yaml"
    resources:
        **needs.arrays,
    params:
        code=lambda w: digests.code("read_trials"),
    script:
        "../scripts/read_trials.py"


rule generate_trials:
    """A trial list drawn from two sets by rule."""
    input:
        enrol=lambda w: files.table(data.trial_sets(w.trials)[0]),
        test=lambda w: files.table(data.trial_sets(w.trials)[1]),
    output:
        trials=files.trials("{trials}"),
        key="<results>/trials/{trials}.txt",
    log:
        files.log("trials/{trials}"),
    benchmark:
        usage.file("trials/{trials}")
    wildcard_constraints:
        trials=one_of(name for name, trials in study.trials.items() if "generate" in trials),
    conda:
        "../../envs/data.yaml"
    resources:
        **needs.arrays,
    params:
        rules=lambda w: in_order(study.trials[w.trials]["generate"]),
        seed=study.seed,
        code=lambda w: digests.code("generate_trials"),
    script:
        "../scripts/generate_trials.py"


rule check:
    """Refuses speakers of trials in training data. Training waits for it, but is not made stale by it."""
    input:
        sets=files.tables(study.checked_sets),
        corpora=files.tables(sorted(set().union(*study.checked_sets.values()))),
        members=[files.trials(trials)[1] for trials in study.trials],
    output:
        touch(files.check),
    log:
        files.log("data/checked"),
    benchmark:
        usage.file("data/checked")
    conda:
        "../../envs/data.yaml"
    resources:
        **needs.arrays,
    params:
        labels=study.checked_sets,
        code=lambda w: digests.code("check"),
    script:
        "../scripts/check.py"
