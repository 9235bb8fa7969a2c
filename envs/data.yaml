# Listing, generating and selecting recordings and trials.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - numpy=2.5.4
  - scipy=1.18.1
  - pyarrow-core=24.0.0
  - pysoundfile=0.14.0
  - soxr-python=1.1.0
  - pyroomacoustics=0.10.1
  - pooch=1.9.0
  - tqdm=4.70.1
  - pip=26.2.1
  - pip:
      - av==17.0.0
      - kaldiio==2.18.1
      - huggingface_hub==2.9.0
