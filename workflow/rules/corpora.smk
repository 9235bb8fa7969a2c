rule list_corpus:
    """A user's sheet, folder or Kaldi folder. Its audio is checked for change on every run."""
    output:
        files.table("{set}"),
    log:
        files.log("data/{set}"),
    wildcard_constraints:
        set=one_of(data.of_kind("sheet", "folder", "kaldi")),
    conda:
        "../../envs/data.yaml"
    params:
        kind=lambda w: data.kind(w.set),
        path=lambda w: data[w.set][data.kind(w.set)],
        content=lambda w: digests.recordings(data.kind(w.set), data[w.set][data.kind(w.set)]),
        code=lambda w: digests.code("list_corpus"),
    script:
        "../scripts/list_corpus.py"


rule generate_corpus:
    """Synthetic voices, rooms or noises."""
    output:
        table=files.table("{set}"),
        audio=files.results + "/data/{set}.wav",
    log:
        files.log("data/{set}"),
    wildcard_constraints:
        set=one_of(data.of_kind("voices", "rooms", "noises")),
    conda:
        "../../envs/data.yaml"
    params:
        kind=lambda w: data.kind(w.set),
        settings=lambda w: in_order(data[w.set][data.kind(w.set)]),
        seed=study.seed,
        code=lambda w: digests.code("generate_corpus"),
    script:
        "../scripts/generate_corpus.py"


rule select_set:
    """Rows of corpora or of other sets, picked by column values."""
    input:
        sources=lambda w: files.tables(data.parents(w.set)),
        aliases=lambda w: files.aliases_for(w.set),
    output:
        files.table("{set}"),
    log:
        files.log("data/{set}"),
    wildcard_constraints:
        set=one_of(data.of_kind("selection")),
    conda:
        "../../envs/data.yaml"
    params:
        where=lambda w: in_order(data[w.set]["where"]),
        code=lambda w: digests.code("select_set"),
    script:
        "../scripts/select_set.py"
