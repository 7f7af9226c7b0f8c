# For `make bench`: the tools that Sluice is compared with, apart from DuckDB and Polars alone.
name: sluice-rivals
channels:
  - conda-forge
dependencies:
  - python=3.11
  - great-expectations=0.18
  - pandera
  - polars
  - fastexcel
  - pyarrow
