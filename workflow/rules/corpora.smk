rule download:
    """One part of a catalogue corpus, unpacked. If it is there already, the job only leaves its receipt."""
    output:
        files.receipt("{folder}"),
    log:
        files.log("{folder}"),
    benchmark:
        usage.file("{folder}")
    wildcard_constraints:
        folder=one_of(data.downloads),
    localrule: True
    conda:
        "../../envs/data.yaml"
    params:
        # Snakemake does not track a param that takes `output`: a new mirror must make nothing stale.
        source=lambda w, output: data.downloads[w.folder],
    script:
        "../scripts/download.py"


rule scan_corpus:
    """A catalogue corpus's recordings. They count as unchanged until this rule is forced."""
    input:
        lambda w: files.audio([w.set]),
    output:
        files.table("{set}"),
    log:
        files.log("data/{set}"),
    benchmark:
        usage.file("data/{set}")
    wildcard_constraints:
        set=one_of(data.of_kind("catalogue")),
    conda:
        "../../envs/data.yaml"
    resources:
        **needs.listing,
    params:
        key=lambda w: data.catalogued(w.set).key,
        layout=lambda w: data.catalogued(w.set).layout,
        folders=lambda w: data.catalogued(w.set).folders,
        parts=lambda w: data[w.set].get("parts"),
        code=lambda w: digests.code("scan_corpus", f"farvox.data.layouts.{data.catalogued(w.set).layout}"),
    script:
        "../scripts/scan_corpus.py"


rule list_corpus:
    """A user's sheet, folder or Kaldi folder. Its audio is checked for change on every run."""
    output:
        files.table("{set}"),
    log:
        files.log("data/{set}"),
    benchmark:
        usage.file("data/{set}")
    wildcard_constraints:
        set=one_of(data.of_kind("sheet", "folder", "kaldi")),
    conda:
        "../../envs/data.yaml"
    resources:
        **needs.listing,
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
        audio="<results>/data/{set}.wav",
    log:
        files.log("data/{set}"),
    benchmark:
        usage.file("data/{set}")
    wildcard_constraints:
        set=one_of(data.of_kind("voices", "rooms", "noises")),
    conda:
        "../../envs/data.yaml"
    resources:
        **needs.corpus,
    params:
        kind=lambda w: data.kind(w.set),
        settings=lambda w: in_order(data[w.set][data.kind(w.set)]),
        seed=study.seed,
        code=lambda w: digests.code("generate_corpus"),
    script:
        "../scripts/generate_corpus.py"


rule aliases:
    """Who is one person under several names, and who must stay out of training."""
    input:
        file=study.config["aliases"] or [],
        corpora=files.tables(study.speaker_corpora),
        tested=files.tables(study.tested_sets),
    output:
        files.aliases,
    log:
        files.log("data/aliases.json"),
    benchmark:
        usage.file("data/aliases.json")
    conda:
        "../../envs/data.yaml"
    resources:
        **needs.arrays,
    params:
        code=lambda w: digests.code("aliases"),
    script:
        "../scripts/aliases.py"


rule select_set:
    """Rows of corpora or of other sets, picked by column values."""
    input:
        sources=lambda w: files.tables(data.parents(w.set)),
        aliases=lambda w: files.aliases_for(w.set),
    output:
        files.table("{set}"),
    log:
        files.log("data/{set}"),
    benchmark:
        usage.file("data/{set}")
    wildcard_constraints:
        set=one_of(data.of_kind("selection")),
    conda:
        "../../envs/data.yaml"
    resources:
        **needs.arrays,
    params:
        where=lambda w: in_order(data[w.set]["where"]),
        drops_labels=lambda w: data.drops_labels(w.set),
        code=lambda w: digests.code("select_set"),
    script:
        "../scripts/select_set.py"
