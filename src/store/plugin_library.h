// What needs Arrow, libpq, libcurl or OpenSSL is in a library of its own. Loading any of them takes longer than
// checking a small file does, so each is loaded only when something in it is needed.
#pragma once

namespace sluice {

enum class Plugin { Formats, History, Notify, Server };

/// The address of a table of functions that the library exports. Loads the library on first use, and throws Error if
/// it is not installed beside this one.
const void* plugin_table(Plugin plugin, const char* name);

}  // namespace sluice
