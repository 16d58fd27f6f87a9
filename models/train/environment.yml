name: tapsight-train
channels:
  - conda-forge
dependencies:
  - python=3.12
  - fonttools=4.67.0
  - numpy=2.5.4
  - onnx=1.21.0
  - onnxruntime=1.24.2
  - pytorch-cpu=2.10.0
  - scipy=1.18.1
  - pip
  # Only the maker's own build can shape Arabic, Devanagari and Thai.
  - pip:
      - pillow==12.3.0
