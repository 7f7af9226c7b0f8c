#include "store/plugin_library.h"

#include <dlfcn.h>

#include <string>

#include "base/assert.h"
#include "base/fail.h"
#include "base/lasting_thread.h"
#include "base/os/process.h"

namespace sluice {
namespace {

/// `purpose` is what the library is for, in words.
[[noreturn]] void fail_to_load(const char* purpose) { fail("cannot load {}: {}", purpose, dlerror()); }

struct Library {
  Library(const char* file, const char* library_purpose) : purpose(library_purpose) {
    if (os::is_main_thread()) {
      open(file);
    } else {
      load_on_lasting_thread([&] { open(file); });
    }
  }

  void open(const char* file) {
    Dl_info self{};
    dladdr(reinterpret_cast<const void*>(&plugin_table), &self);
    const std::string own_path = self.dli_fname;
    const std::string path = own_path.substr(0, own_path.rfind('/') + 1) + file;
    handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (handle == nullptr) fail_to_load(purpose);
  }

  const char* purpose;
  void* handle = nullptr;
};

const Library& library_of(Plugin plugin) {
  switch (plugin) {
    case Plugin::Formats: {
      static const Library library("libsluice_formats.so", "the readers for Parquet, Arrow, XLSX and S3");
      return library;
    }
    case Plugin::History: {
      static const Library library("libsluice_history.so", "the client for a history in PostgreSQL");
      return library;
    }
    case Plugin::Notify: {
      static const Library library("libsluice_notify.so", "the sender of alerts");
      return library;
    }
    case Plugin::Server: {
      static const Library library("libsluice_server.so", "the service");
      return library;
    }
  }
  unreachable();
}

}  // namespace

const void* plugin_table(Plugin plugin, const char* name) {
  const Library& library = library_of(plugin);
  const void* table = dlsym(library.handle, name);
  if (table == nullptr) fail_to_load(library.purpose);
  return table;
}

}  // namespace sluice
