#include "formats/formats.h"

#include <dlfcn.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <thread>

#include "base/fail.h"

namespace sluice {
namespace {

const Formats* load() {
  Dl_info self{};
  dladdr(reinterpret_cast<const void*>(&formats), &self);
  const std::string own_path = self.dli_fname;
  const std::string path = own_path.substr(0, own_path.rfind('/') + 1) + "libsluice_formats.so";
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void* table = library != nullptr ? dlsym(library, "sluice_formats") : nullptr;
  if (table == nullptr) fail("cannot load the readers for Parquet, Arrow, XLSX and S3: {}", dlerror());
  return static_cast<const Formats*>(table);
}

/// Arrow's allocator, mimalloc, takes the thread that loads it for the main one, and crashes in other threads once that
/// has ended. So unless this is the main thread, one that never ends does the loading.
const Formats* load_on_a_lasting_thread() {
  if (gettid() == getpid()) return load();
  std::packaged_task task(load);
  auto loaded = task.get_future();
  std::thread([task = std::move(task)]() mutable {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    task();
    for (;;) pause();
  }).detach();
  return loaded.get();
}

}  // namespace

const Formats& formats() {
  static const Formats* const loaded = load_on_a_lasting_thread();
  return *loaded;
}

}  // namespace sluice
