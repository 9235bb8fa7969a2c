use rule select_set as select_unlabelled with:
    output:
        "<results>/data/{set}/unlabelled.arrow",
    log:
        files.log("data/{set}/unlabelled"),
    benchmark:
        usage.file("data/{set}/unlabelled")
    wildcard_constraints:
        set=one_of(data.of_kind("cluster")),


rule cluster:
    """Pseudo-speakers, from a system's embeddings."""
    input:
        shards=lambda w: files.embedding_shards(data[w.set]["cluster"]["system"], [w.set], "arrow"),
        archives=lambda w: files.embedding_shards(data[w.set]["cluster"]["system"], [w.set], "ark"),
        table="<results>/data/{set}/unlabelled.arrow",
    output:
        table=files.table("{set}"),
        listing="<results>/data/{set}/utt2spk",
    log:
        files.log("data/{set}"),
    benchmark:
        usage.file("data/{set}")
    wildcard_constraints:
        set=one_of(data.of_kind("cluster")),
    conda:
        "../../envs/analysis.yaml"
    resources:
        **needs.arrays,
    params:
        speakers=lambda w: data[w.set]["cluster"]["speakers"],
        smallest=lambda w: data[w.set]["cluster"]["smallest"],
        seed=study.seed,
        code=lambda w: digests.code("cluster"),
    script:
        "../scripts/cluster.py"
