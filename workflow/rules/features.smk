rule features:
    """Fbank, pitch, VAD and sliding normalisation for one shard of a set."""
    input:
        table=files.table("{set}"),
        audio=lambda w: files.audio([w.set]),
    output:
        archive="<results>/features/{frontend}/{set}/{shard}.ark",
        vad="<results>/features/{frontend}/{set}/{shard}.vad.ark",
        entries="<results>/features/{frontend}/{set}/{shard}.arrow",
    log:
        files.log("features/{frontend}/{set}/{shard}"),
    benchmark:
        usage.file("features/{frontend}/{set}/{shard}")
    wildcard_constraints:
        frontend=one_of(name for name, frontend in study.frontends.items() if "archives" not in frontend),
    conda:
        "../../envs/torch.yaml"
    resources:
        **needs.audio,
    params:
        frontend=lambda w: study.frontend(w.frontend),
        shards=lambda w: data.shards(w.set),
        code=lambda w: digests.code("features"),
    script:
        "../scripts/features.py"


rule import_features:
    """Features that another toolkit made, taken as they are."""
    input:
        table=files.table("{set}"),
        archives=lambda w: study.frontends[w.frontend]["archives"],
    output:
        archive="<results>/features/{frontend}/{set}/0.ark",
        entries="<results>/features/{frontend}/{set}/0.arrow",
    log:
        files.log("features/{frontend}/{set}/0"),
    benchmark:
        usage.file("features/{frontend}/{set}/0")
    wildcard_constraints:
        frontend=one_of(name for name, frontend in study.frontends.items() if "archives" in frontend),
    conda:
        "../../envs/data.yaml"
    resources:
        **needs.audio,
    params:
        frontend=lambda w: study.frontend(w.frontend),
        content=lambda w: digests.archives(*study.frontends[w.frontend]["archives"]),
        code=lambda w: digests.code("import_archives"),
    script:
        "../scripts/import_archives.py"


rule index_features:
    """A set's .scp file and index, from the shards that hold its recordings."""
    input:
        table=files.table("{set}"),
        shards=lambda w: files.feature_shards(w.frontend, [w.set], "arrow"),
        archives=lambda w: files.feature_shards(w.frontend, [w.set], "ark"),
    output:
        scp="<results>/features/{frontend}/{set}.scp",
        entries=files.features("{frontend}", "{set}"),
    log:
        files.log("features/{frontend}/{set}"),
    benchmark:
        usage.file("features/{frontend}/{set}")
    conda:
        "../../envs/data.yaml"
    resources:
        **needs.arrays,
    params:
        code=lambda w: digests.code("gather"),
    script:
        "../scripts/gather.py"
