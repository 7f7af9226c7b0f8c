# For `make test-spark`. The same Python and Arrow as environment.yml, so that the built package loads here too.
name: sluice-spark
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pyspark=4.1
  - openjdk=21
  - pyarrow=25
  - pytest
  - hypothesis
  - pyyaml
