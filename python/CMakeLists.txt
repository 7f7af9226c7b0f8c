find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(site_packages lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages)
set(SLUICE_SITE_PACKAGES ${site_packages} PARENT_SCOPE)
set(package ${CMAKE_CURRENT_BINARY_DIR}/sluice)

file(GLOB binding_sources CONFIGURE_DEPENDS binding/*.cc)
nanobind_add_module(_native NB_SUPPRESS_WARNINGS ${binding_sources})
compile_by_folder(_native)
target_link_libraries(_native PRIVATE sluice sluice_internal)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH "$ORIGIN;$ORIGIN/../../..;${parquet_LIBDIR}")

add_executable(write_keywords write_keywords.cc)
target_link_libraries(write_keywords PRIVATE sluice sluice_internal)

# The package is put together in the build folder: the sources, a builder for each rule and a keyword for each option.
set(generated ${package}/rules.py ${package}/_keywords.py)
file(GLOB sources CONFIGURE_DEPENDS sluice/*.py sluice/*.pyi sluice/py.typed)
add_custom_command(
  OUTPUT ${generated}
  COMMAND ${CMAKE_COMMAND} -E copy ${sources} ${package}
  COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/write_builders.py $<TARGET_FILE:sluice_cli> ${package}/rules.py
  COMMAND write_keywords ${package}/_keywords.py
  DEPENDS sluice sluice_cli _native write_keywords write_builders.py ${sources})
add_custom_target(python_package ALL DEPENDS ${generated})

if(SKBUILD)
  set(destination sluice)
else()
  set(destination ${site_packages}/sluice)
endif()
install(TARGETS _native LIBRARY DESTINATION ${destination})
install(FILES ${sources} ${generated} DESTINATION ${destination})
