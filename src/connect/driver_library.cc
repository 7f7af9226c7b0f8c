#include "connect/driver_library.h"

#include <arrow-adbc/adbc.h>
#include <arrow-adbc/adbc_driver_manager.h>
#include <dlfcn.h>
#include <unistd.h>

#include <future>
#include <mutex>
#include <set>
#include <thread>

#include "base/fail.h"

namespace sluice {
namespace {

/// A driver by its short name is looked for beside the driver manager, where conda puts it.
std::string library_of(const std::string& driver) {
  Dl_info manager{};
  dladdr(reinterpret_cast<const void*>(&AdbcDatabaseNew), &manager);
  const std::string own_path = manager.dli_fname;
  for (const char* prefix : {"libadbc_driver_", "lib"}) {
    std::string path = format("{}{}{}.so", own_path.substr(0, own_path.rfind('/') + 1), prefix, driver);
    if (access(path.c_str(), R_OK) == 0) return path;
  }
  return driver;
}

/// A driver may bring in Arrow's library, whose allocator crashes once the thread that loaded it has ended.
[[noreturn]] void load_and_stay(const std::string& library, std::promise<void> loaded) {
  AdbcDriver driver{};
  AdbcError error{};
  AdbcFindLoadDriver(library.c_str(), nullptr, ADBC_VERSION_1_0_0, ADBC_LOAD_FLAG_DEFAULT, nullptr, &driver, &error);
  if (error.release != nullptr) error.release(&error);
  loaded.set_value();
  for (;;) pause();
}

}  // namespace

std::string load_driver(const std::string& driver) {
  static std::mutex mutex;
  static std::set<std::string> libraries;
  std::string library = library_of(driver);
  const std::scoped_lock lock(mutex);
  if (libraries.contains(library)) return library;
  libraries.insert(library);
  std::promise<void> loading;
  const std::future<void> loaded = loading.get_future();
  std::thread(load_and_stay, library, std::move(loading)).detach();
  loaded.wait();
  return library;
}

}  // namespace sluice
