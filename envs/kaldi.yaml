# The reference for tests and the peer for benchmarks. No rule uses it.
channels:
  - conda-forge
dependencies:
  - kaldi=5.5.1172=cpu*
