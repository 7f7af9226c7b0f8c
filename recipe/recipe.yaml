# rattler-build build --recipe recipe --channel conda-forge
package:
  name: sluice
  version: 0.1.0

source:
  path: ..

build:
  script:
    - cmake -S . -B out -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX=$PREFIX -DPython_EXECUTABLE=$PYTHON
    - cmake --build out --parallel $CPU_COUNT
    - cmake --install out

requirements:
  build:
    - gxx_linux-64 14.*
    - cmake
    - ninja
    - pkg-config
  host:
    - python 3.12.*
    - nanobind
    - aws-crt-cpp
    - aws-sdk-cpp
    - cli11
    - croaring
    - expat
    - fast_float
    - fmt
    - howardhinnant_date
    - inja 3.5.*
    - isa-l
    - libadbc-driver-manager
    - libadbc-driver-postgresql # so that libpq is a version that the driver can run with
    - libarrow 25.*
    - libboost-devel
    - libcurl
    - libhwy
    - libiconv
    - libparquet
    - libpq
    - libsqlite
    - libutf8proc
    - minizip
    - nlohmann_json
    - openssl
    - re2
    - simdjson
    - simdutf
    - xxhash
    - yaml-cpp
    - zlib
    - zstd
  run:
    - python
    - libadbc-driver-postgresql
    - libadbc-driver-sqlite
    - libduckdb 1.5.* # loaded on first use, by the `sql` rule
    - tzdata

about:
  summary: "A data-quality gate: checks a table before it is published, and shows the rows at fault"
  license: Apache-2.0
  license_file: LICENSE
