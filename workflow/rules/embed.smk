rule embed:
    """Embeddings for one shard of a set's features."""
    input:
        model=files.model("{system}"),
        entries=lambda w: files.feature_shard(study.systems[w.system]["frontend"], w.set, w.shard, "arrow"),
        archive=lambda w: files.feature_shard(study.systems[w.system]["frontend"], w.set, w.shard, "ark"),
    output:
        archive="<results>/embeddings/{system}/{set}/{shard}.ark",
        entries="<results>/embeddings/{system}/{set}/{shard}.arrow",
    log:
        files.log("embeddings/{system}/{set}/{shard}"),
    benchmark:
        usage.file("embeddings/{system}/{set}/{shard}")
    wildcard_constraints:
        system=one_of(name for name, system in study.systems.items() if "embeddings" not in system),
    conda:
        needs.network_environment
    threads: needs.extraction_threads
    resources:
        **needs.extraction,
    params:
        exact=lambda w: study.systems[w.system]["exact"],
        code=lambda w: digests.code("embed"),
    script:
        "../scripts/embed.py"


rule import_embeddings:
    """Embeddings that another toolkit made."""
    input:
        table=files.table("{set}"),
        archives=lambda w: study.systems[w.system]["embeddings"],
    output:
        archive="<results>/embeddings/{system}/{set}/0.ark",
        entries="<results>/embeddings/{system}/{set}/0.arrow",
    log:
        files.log("embeddings/{system}/{set}/0"),
    benchmark:
        usage.file("embeddings/{system}/{set}/0")
    wildcard_constraints:
        system=one_of(name for name, system in study.systems.items() if "embeddings" in system),
    conda:
        "../../envs/data.yaml"
    resources:
        **needs.audio,
    params:
        frontend=None,
        content=lambda w: digests.archives(*study.systems[w.system]["embeddings"]),
        code=lambda w: digests.code("import_archives"),
    script:
        "../scripts/import_archives.py"


use rule index_features as index_embeddings with:
    input:
        table=files.table("{set}"),
        shards=lambda w: files.embedding_shards(w.system, [w.set], "arrow"),
        archives=lambda w: files.embedding_shards(w.system, [w.set], "ark"),
    output:
        scp="<results>/embeddings/{system}/{set}.scp",
        entries="<results>/embeddings/{system}/{set}.arrow",
    log:
        files.log("embeddings/{system}/{set}"),
    benchmark:
        usage.file("embeddings/{system}/{set}")
