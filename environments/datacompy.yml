# For `make bench`: what `sluice diff` is compared with. It needs an older pandas than the other tools.
name: sluice-datacompy
channels:
  - conda-forge
dependencies:
  - python=3.12
  - datacompy
  - pyarrow
