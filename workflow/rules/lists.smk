from farvox.study.data import PROVIDED_LIST


rule provide_list:
    """A trial list from a corpus's download, or fetched from its publisher."""
    input:
        lambda w: [files.receipt(folder) for folder in data.catalogued(w.set).holders(w.list)],
    output:
        PROVIDED_LIST,
    log:
        files.log("lists/{set}/{list}"),
    benchmark:
        usage.file("lists/{set}/{list}")
    wildcard_constraints:
        set=one_of(data.of_kind("catalogue")),
    localrule: True
    conda:
        "../../envs/data.yaml"
    params:
        path=lambda w: data.catalogued(w.set).list_path(w.list),
        # Snakemake does not track a param that takes `output`: a new mirror must make nothing stale.
        source=lambda w, output: data.catalogued(w.set).list_source(w.list),
    script:
        "../scripts/provide_list.py"
