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
  set(CMAKE_CXX_COMPILER_LAUNCHER ${ccache_program} base_dir=${PROJECT_SOURCE_DIR} hash_dir=false)
endif()

# What code inside the project gets, and its users do not.
add_library(sluice_internal INTERFACE)
target_include_directories(sluice_internal INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(sluice_internal INTERFACE -Wall -Wextra -Werror=switch -Werror=return-type -Wno-missing-field-initializers
                                                 -fno-semantic-interposition -fvisibility-inlines-hidden)
target_link_options(sluice_internal INTERFACE LINKER:--as-needed LINKER:-Bsymbolic-functions)
