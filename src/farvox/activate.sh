# Takes the place of bin/activate in the conda that farvox installs. Snakemake activates an environment twice
# for each job, and asking conda how costs more than most jobs do. So the answer is kept in the environment.
activation="$1/.activation-$(printf %s "$PATH ${CONDA_PREFIX-}" | cksum | tr ' ' -)"
if [ ! -e "$activation" ]; then
    fresh=$(mktemp "$activation.XXXXXX") && conda shell.posix activate "$1" >"$fresh" || exit
    mv "$fresh" "$activation"
fi
. "$activation"
