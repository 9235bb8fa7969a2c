include: "lists.smk"


rule join_clips:
    """The short clips of each recording session, end to end."""
    input:
        selected="<results>/data/{set}/sources.arrow",
        audio=lambda w: files.audio(data.parents(w.set)),
    output:
        table="<results>/data/{set}/{shard}.arrow",
        audio="<results>/data/{set}/{shard}.wav",
    log:
        files.log("data/{set}/{shard}"),
    benchmark:
        usage.file("data/{set}/{shard}")
    wildcard_constraints:
        set=one_of(data.of_kind("join")),
    conda:
        "../../envs/data.yaml"
    resources:
        **needs.audio,
    params:
        settings=lambda w: in_order(data[w.set]["join"]),
        shards=lambda w: data.shards(w.set),
        code=lambda w: digests.code("join_clips"),
    script:
        "../scripts/join_clips.py"
