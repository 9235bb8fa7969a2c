# The pocket study with the paper's own front end, and nothing else changed.
#   ./run --configfile benchmarks/pocket.yaml benchmarks/pocket-normalised.yaml
name: pocket-normalised
description: >-
  Real speech from LibriSpeech, speechocean762 and Speech Commands. Far-field recordings are rendered with
  measured room responses and household noise. The networks are far narrower than the published ones.

frontends:
  fbank_pitch: {normalise: mean_variance}
