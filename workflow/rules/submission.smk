rule submission:
    """A score file under the name that the challenge asks for."""
    input:
        lambda w: files.submissions[f"{files.results}/submissions/{w.name}.txt"],
    output:
        "<results>/submissions/{name}.txt",
    log:
        files.log("submissions/{name}"),
    wildcard_constraints:
        name=one_of(Path(path).stem for path in files.submissions),
    localrule: True
    conda:
        "../../envs/data.yaml"
    shell:
        "cp {input:q} {output:q} 2> {log:q}"
