# Builds each file of a folder into a target, as `sluice::<function>()`, which `header` declares.
function(embed_files target folder header function)
  file(GLOB paths CONFIGURE_DEPENDS ${folder}/*)
  set(files "")
  foreach(path IN LISTS paths)
    cmake_path(GET path FILENAME name)
    file(READ ${path} text)
    string(APPEND files "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  set(source ${PROJECT_BINARY_DIR}/assets/${function}.cc)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "@header@"
std::span<const sluice::EmbeddedFile> sluice::@function@() {
  static constexpr EmbeddedFile kFiles[] = {@files@};
  return kFiles;
}
]])
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})
  target_sources(${target} PRIVATE ${source})
endfunction()
