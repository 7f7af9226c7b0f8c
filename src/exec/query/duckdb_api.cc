#include "exec/query/duckdb_api.h"

#include <dlfcn.h>

#include <string>

#include "base/fail.h"

namespace sluice::duck {
namespace {

constexpr const char* kNeeded = "a `sql` check on these tables needs DuckDB's library, of version 1.5 or later";

/// It is never unloaded. Its symbols stay its own, since a Python process may hold another DuckDB.
void* load_library() {
  constexpr const char* kFile = "libduckdb.so";
  Dl_info self{};
  dladdr(reinterpret_cast<const void*>(&api), &self);
  const std::string own_path = self.dli_fname;
  for (const std::string& path : {own_path.substr(0, own_path.rfind('/') + 1) + kFile, std::string(kFile)}) {
    if (void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL)) return library;
  }
  fail("{}, which is conda-forge's libduckdb: {}", kNeeded, dlerror());
}

}  // namespace

Api::Symbol Api::find(const char* name) {
  static void* const library = load_library();
  void* address = dlsym(library, format("duckdb_{}", name).c_str());
  if (address == nullptr) fail("{}: {}", kNeeded, dlerror());
  return {address};
}

const Api& api() {
  static const Api functions;
  return functions;
}

}  // namespace sluice::duck
