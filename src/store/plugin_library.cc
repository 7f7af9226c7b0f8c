#include "store/plugin_library.h"

#include <dlfcn.h>

#include <string>

#include "base/fail.h"
#include "base/lasting_thread.h"
#include "base/os/process.h"

namespace sluice {
namespace {

[[noreturn]] void fail_to_load() { fail("cannot load the readers for Parquet, Arrow, XLSX and S3: {}", dlerror()); }

void* open_library() {
  Dl_info self{};
  dladdr(reinterpret_cast<const void*>(&plugin_table), &self);
  const std::string own_path = self.dli_fname;
  const std::string path = own_path.substr(0, own_path.rfind('/') + 1) + "libsluice_formats.so";
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) fail_to_load();
  return library;
}

void* load_library() {
  if (os::is_main_thread()) return open_library();
  void* library = nullptr;
  load_on_lasting_thread([&library] { library = open_library(); });
  return library;
}

}  // namespace

const void* plugin_table(const char* name) {
  static void* const library = load_library();
  const void* table = dlsym(library, name);
  if (table == nullptr) fail_to_load();
  return table;
}

}  // namespace sluice
