# Training and extraction on NVIDIA GPUs. PyPI's torch brings CUDA 12.8, and installs on a host without a GPU.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - numpy=2.5.4
  - numba=0.68.0
  - pyarrow-core=24.0.0
  - pysoundfile=0.14.0
  - soxr-python=1.1.0
  - safetensors=0.8.0
  - pyyaml=6.0.*
  # For torch.compile.
  - gxx=14.3.0
  - pip=26.2.1
  - pip:
      - torch==2.10.0
      - av==17.0.0
      - kaldiio==2.18.1
