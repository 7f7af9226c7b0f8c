# For `make test-browser`, `make package-test` and `make bench`.
name: sluice-tools
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pytest
  - hypothesis
  - selenium
  - rattler-build
  - duckdb-cli
