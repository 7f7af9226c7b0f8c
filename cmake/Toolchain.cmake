# How every target is compiled and where it lands.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)

if(CMAKE_CXX_FLAGS_RELEASE STREQUAL "-O3 -DNDEBUG" AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # The kernels need only the vectoriser from -O3.
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -fvect-cost-model=dynamic -DNDEBUG")
endif()

find_program(ccache_program ccache)
if(ccache_program)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${ccache_program} base_dir=${PROJECT_SOURCE_DIR} hash_dir=false
                                  sloppiness=pch_defines,time_macros)
endif()

# What code inside the project gets, and its users do not.
add_library(sluice_internal INTERFACE)
target_include_directories(sluice_internal INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(sluice_internal INTERFACE -Wall -Wextra -Werror=switch -Werror=return-type -Wno-missing-field-initializers
                                                 $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
                                                 -fno-semantic-interposition -fvisibility-inlines-hidden)
target_link_options(sluice_internal INTERFACE LINKER:--as-needed LINKER:-Bsymbolic-functions)

# Parsing these is a third of the time that a single file takes.
# Further arguments are more headers that most of the target's files need.
function(precompile_standard_headers target)
  set(headers algorithm array atomic deque filesystem functional map memory optional set span string string_view
              unordered_map unordered_set variant vector ${ARGN})
  list(TRANSFORM headers REPLACE "(.+)" "<\\1>")
  target_precompile_headers(${target} PRIVATE ${headers})
  # ccache needs these to know a precompiled header by its content.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>
                                           "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endfunction()

# Compiles the files of each folder as one unit, which halves the time of a whole build.
# So the private names in a folder must differ. Further arguments are patterns of files to compile by themselves.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SLUICE_BY_FOLDER} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(pattern IN LISTS ARGN)
    list(FILTER sources EXCLUDE REGEX ${pattern})
  endforeach()
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} unit)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
  endforeach()
endfunction()
