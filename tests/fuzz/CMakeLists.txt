add_executable(fuzz EXCLUDE_FROM_ALL fuzz.cc)
target_link_libraries(fuzz PRIVATE sluice sluice_formats sluice_server sluice_internal PkgConfig::minizip)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
