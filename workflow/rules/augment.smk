from farvox.study.data import RENDERED


use rule select_set as select_sources with:
    output:
        "<results>/data/{set}/sources.arrow",
    log:
        files.log("data/{set}/sources"),
    benchmark:
        usage.file("data/{set}/sources")
    wildcard_constraints:
        set=one_of(data.of_kind(*RENDERED)),


rule augment:
    """Reverberated and noisy copies."""
    input:
        selected="<results>/data/{set}/sources.arrow",
        sounds=lambda w: files.tables(data.sounds(w.set)),
        audio=lambda w: files.audio(data.parents(w.set) + data.sounds(w.set)),
    output:
        table="<results>/data/{set}/{shard}.arrow",
        audio="<results>/data/{set}/{shard}.wav",
    log:
        files.log("data/{set}/{shard}"),
    benchmark:
        usage.file("data/{set}/{shard}")
    wildcard_constraints:
        set=one_of(data.of_kind("augment")),
    conda:
        "../../envs/torch.yaml"
    resources:
        **needs.audio,
    params:
        settings=lambda w: in_order(data[w.set]["augment"]),
        shards=lambda w: data.shards(w.set),
        seed=study.seed,
        code=lambda w: digests.code("augment"),
    script:
        "../scripts/augment.py"


rule rig:
    """Close-talk speech as a phone and microphone arrays would record it in a room."""
    input:
        selected="<results>/data/{set}/sources.arrow",
        sounds=lambda w: files.tables(data.sounds(w.set)),
        audio=lambda w: files.audio(data.parents(w.set) + data.sounds(w.set)),
    output:
        table="<results>/data/{set}/{shard}.arrow",
        audio="<results>/data/{set}/{shard}.wav",
    log:
        files.log("data/{set}/{shard}"),
    benchmark:
        usage.file("data/{set}/{shard}")
    wildcard_constraints:
        set=one_of(data.of_kind("rig")),
    conda:
        "../../envs/data.yaml"
    resources:
        **needs.audio,
    params:
        settings=lambda w: in_order(data[w.set]["rig"]),
        shards=lambda w: data.shards(w.set),
        seed=study.seed,
        code=lambda w: digests.code("rig"),
    script:
        "../scripts/rig.py"


rule join_copies:
    """A derived set's table, from its shards."""
    input:
        lambda w: files.rendered_shards(w.set, "arrow"),
    output:
        files.table("{set}"),
    log:
        files.log("data/{set}"),
    benchmark:
        usage.file("data/{set}")
    wildcard_constraints:
        set=one_of(data.of_kind(*RENDERED)),
    conda:
        "../../envs/data.yaml"
    resources:
        **needs.arrays,
    params:
        code=lambda w: digests.code("join_copies"),
    script:
        "../scripts/join_copies.py"
