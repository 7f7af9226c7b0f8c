#include "connect/driver_library.h"

#include <arrow-adbc/adbc.h>
#include <arrow-adbc/adbc_driver_manager.h>
#include <dlfcn.h>
#include <unistd.h>

#include <map>
#include <mutex>

#include "base/fail.h"
#include "base/lasting_thread.h"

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

void load(const std::string& library, AdbcDriver& driver) {
  AdbcError error{};
  AdbcFindLoadDriver(library.c_str(), nullptr, ADBC_VERSION_1_0_0, ADBC_LOAD_FLAG_DEFAULT, nullptr, &driver, &error);
  if (error.release != nullptr) error.release(&error);
}

}  // namespace

std::string load_driver(const std::string& driver) {
  static std::mutex mutex;
  // A driver is never released, not even at exit, since that would unload its library.
  static auto& drivers = *new std::map<std::string, AdbcDriver>();
  std::string library = library_of(driver);
  const std::scoped_lock lock(mutex);
  if (drivers.contains(library)) return library;
  AdbcDriver& loaded = drivers[library];
  // A driver may bring in Arrow's library.
  load_on_lasting_thread([&] { load(library, loaded); });
  return library;
}

}  // namespace sluice
