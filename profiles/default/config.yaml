cores: all
software-deployment-method: conda
rerun-incomplete: true
# Not `code`, which fires on a mere touch: each rule has a digest of its code among its params.
rerun-triggers: [mtime, params, input, software-env]
# The default scheduler starts a solver process each time it picks jobs.
scheduler: greedy
