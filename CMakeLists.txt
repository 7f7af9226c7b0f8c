cmake_minimum_required(VERSION 3.28)
project(sluice VERSION 0.1.0 LANGUAGES CXX)

option(SLUICE_PYTHON "Build the Python package" ON)
option(SLUICE_TESTS "Build the C++ tests" OFF)
option(SLUICE_BY_FOLDER "Compile each folder as one unit" ON)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

# libsluice: everything outside the folders named `plugin`.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.cc)
list(FILTER core_sources EXCLUDE REGEX "/src/.*plugin/[^/]*\\.cc$")
add_library(sluice SHARED ${core_sources})
target_include_directories(sluice PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_include_directories(sluice SYSTEM PRIVATE ${boost_include})
target_compile_features(sluice PUBLIC cxx_std_20)
precompile_standard_headers(sluice)
compile_by_folder(
  sluice
  src/suite/rules/ src/suite/option_catalogue.cc # These keep short names.
  src/formats/csv/scanner.cc src/formats/parquet/unpack.cc # Highway includes these again for each kind of processor.
  src/base/fail.cc src/notify/email.cc src/value/number.cc) # fmt's large header must come before any use of its small one.
target_link_libraries(
  sluice
  PRIVATE sluice_internal
          FastFloat::fast_float
          PkgConfig::adbc
          PkgConfig::isal
          PkgConfig::re2
          PkgConfig::sqlite
          PkgConfig::utf8proc
          PkgConfig::zstd
          hwy::hwy
          nlohmann_json::nlohmann_json
          pantor::inja
          roaring::roaring
          simdjson::simdjson
          simdutf::simdutf
          yaml-cpp::yaml-cpp
          ${iconv_library}
          ${CMAKE_DL_LIBS})
# The names of months and days are English, whatever the machine's locale.
set_source_files_properties(src/value/date_format.cc PROPERTIES COMPILE_DEFINITIONS ONLY_C_LOCALE=1 COMPILE_OPTIONS "-isystem;${date_include}")
set_source_files_properties(src/api/version.cc PROPERTIES COMPILE_DEFINITIONS SLUICE_VERSION="${PROJECT_VERSION}")

embed_files(sluice src/report/templates report/template_files.h report_files)

# libsluice_formats: loaded only when a run meets Arrow IPC, XLSX, S3 or unusual Parquet, or writes Parquet.
file(GLOB_RECURSE formats_sources CONFIGURE_DEPENDS src/formats/*.cc)
list(FILTER formats_sources INCLUDE REGEX "/src/.*plugin/[^/]*\\.cc$")
add_library(sluice_formats SHARED ${formats_sources})
precompile_standard_headers(sluice_formats arrow/array.h arrow/record_batch.h)
compile_by_folder(sluice_formats)
target_link_libraries(sluice_formats PRIVATE sluice sluice_internal PkgConfig::parquet PkgConfig::minizip PkgConfig::expat PkgConfig::re2)
target_link_libraries(sluice_formats PRIVATE ${aws_s3_library} ${aws_core_library} ${aws_crt_library})

# libsluice_history: loaded only for a history in PostgreSQL.
file(GLOB history_sources CONFIGURE_DEPENDS src/history/plugin/*.cc)
add_library(sluice_history SHARED ${history_sources})
target_link_libraries(sluice_history PRIVATE sluice sluice_internal PkgConfig::libpq)

# libsluice_notify: loaded only when there is an alert to send.
file(GLOB notify_sources CONFIGURE_DEPENDS src/notify/plugin/*.cc)
add_library(sluice_notify SHARED ${notify_sources})
target_link_libraries(sluice_notify PRIVATE sluice sluice_internal PkgConfig::curl)

# libsluice_server: loaded only by `sluice serve` and `sluice token`.
file(GLOB_RECURSE server_sources CONFIGURE_DEPENDS apps/server/*.cc)
add_library(sluice_server SHARED ${server_sources})
target_include_directories(sluice_server PUBLIC apps)
target_include_directories(sluice_server SYSTEM PRIVATE ${boost_include})
precompile_standard_headers(sluice_server nlohmann/json.hpp)
compile_by_folder(sluice_server)
target_link_libraries(sluice_server PRIVATE sluice sluice_internal nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp PkgConfig::openssl
                                            ${boost_url_library})
embed_files(sluice_server apps/server/files server/files.h server_files)

set(plugins sluice_formats sluice_history sluice_notify sluice_server)

file(GLOB cli_sources CONFIGURE_DEPENDS apps/cli/*.cc)
add_executable(sluice_cli ${cli_sources})
set_target_properties(sluice_cli PROPERTIES OUTPUT_NAME sluice)
compile_by_folder(sluice_cli)
target_include_directories(sluice_cli PRIVATE apps)
target_link_libraries(sluice_cli PRIVATE sluice sluice_internal CLI11::CLI11)
add_dependencies(sluice_cli ${plugins})

if(SLUICE_PYTHON)
  add_subdirectory(python)
endif()
include(cmake/Install.cmake)

if(SLUICE_TESTS)
  add_subdirectory(tests/unit)
  add_subdirectory(tests/fuzz)
  add_subdirectory(bench)
  # No hot loop is in these, and optimising a sanitizer's code takes longer than running it.
  if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
    set_property(TARGET sluice_server sluice_cli unit_tests APPEND PROPERTY COMPILE_OPTIONS -O0)
  endif()
endif()
