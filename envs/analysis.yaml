# Back ends, fusion, metrics and the report.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - numpy=2.5.4
  - scipy=1.18.1
  - pyarrow-core=24.0.0
  - safetensors=0.8.0
  - matplotlib-base=3.11.2
  - jinja2=3.1.6
  - scikit-learn=1.9.1
  - pip=26.2.1
  - pip:
      - kaldiio==2.18.1
