// libsluice_formats holds all that needs Arrow. Loading Arrow takes longer than checking a small file does, so that
// library is loaded only when something in it is needed.
#pragma once

namespace sluice {

/// The address of a table of functions that the library exports. Loads the library on first use, and throws Error if
/// it is not installed beside this one.
const void* plugin_table(const char* name);

}  // namespace sluice
