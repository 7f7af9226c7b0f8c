find_package(GTest CONFIG REQUIRED)

file(GLOB test_sources CONFIGURE_DEPENDS *.cc)
add_executable(unit_tests EXCLUDE_FROM_ALL ${test_sources})
precompile_standard_headers(unit_tests gtest/gtest.h)
compile_by_folder(unit_tests)
target_link_libraries(unit_tests PRIVATE sluice sluice_formats sluice_server sluice_internal PkgConfig::parquet PkgConfig::re2 hwy::hwy
                                         GTest::gtest_main)
