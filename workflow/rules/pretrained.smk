from farvox.study import pretrained

wespeaker_sources = {
    name: system["wespeaker"] for name, system in study.systems.items() if "wespeaker" in system
}


rule download_checkpoint:
    """A checkpoint from Hugging Face, through its cache. Local, since compute nodes may have no network."""
    output:
        directory(files.downloaded_checkpoint("{system}")),
    log:
        files.log("pretrained/{system}/download"),
    wildcard_constraints:
        system=one_of(name for name, source in wespeaker_sources.items() if pretrained.on_hub(source)),
    localrule: True
    conda:
        "../../envs/data.yaml"
    params:
        source=lambda w: pretrained.on_hub(wespeaker_sources[w.system]),
        names=pretrained.FILES,
    script:
        "../scripts/download_checkpoint.py"


rule import_checkpoint:
    """A WeSpeaker checkpoint as a model file, which its system starts from."""
    input:
        lambda w: files.checkpoint_files(w.system),
    output:
        files.pretrained("{system}"),
    log:
        files.log("pretrained/{system}/import"),
    benchmark:
        usage.file("pretrained/{system}/import")
    wildcard_constraints:
        system=one_of(wespeaker_sources),
    conda:
        needs.network_environment
    params:
        folder=lambda w: files.checkpoint(w.system),
        frontend=lambda w: study.frontend(study.systems[w.system]["frontend"]),
        code=lambda w: digests.code("import_checkpoint"),
    script:
        "../scripts/import_checkpoint.py"
