import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")
sys.path.insert(0, str(Path(workflow.basedir, "src")))

from farvox.errors import InputError
from farvox.study import digests, loading
from farvox.study.files import Files, one_of
from farvox.study.needs import Needs
from farvox.study.plan import in_order
from farvox.study.usage import Usage

# The demo runs only when no study is named: Snakemake would merge the two.
if not workflow.overwrite_configfiles:

    configfile: str(Path(workflow.basedir, "config/config.yaml"))


try:
    study = loading.load(config, workflow.configfiles)
except InputError as error:
    sys.exit(f"Error in {error}")
data = study.data
files = Files(study)
needs = Needs(study, workflow.resource_settings.cores or 1)
usage = Usage(files)


pathvars:
    results=files.results,


wildcard_constraints:
    set=one_of(data.names),
    trials=one_of(study.trials),
    frontend=one_of(study.frontends),
    system=one_of(study.systems),
    backend=one_of(study.backends),
    fusion=one_of(study.fusions),
    task=r"[\w-]+",
    shard=r"\d+",


include: "workflow/rules/corpora.smk"
include: "workflow/rules/augment.smk"
include: "workflow/rules/join.smk"
include: "workflow/rules/trials.smk"
include: "workflow/rules/features.smk"
include: "workflow/rules/pretrained.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/embed.smk"
include: "workflow/rules/cluster.smk"
include: "workflow/rules/backend.smk"
include: "workflow/rules/fusion.smk"
include: "workflow/rules/submission.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/running.smk"


rule all:
    default_target: True
    input:
        contents.targets,
        [files.all_scores(trials) for trials in study.trials],
        list(files.submissions),
