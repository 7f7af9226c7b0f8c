#pragma once

#include <string>

namespace sluice {

/// Loads an ADBC driver, given by its name or its path, for the rest of the process's life. Returns what to call it to
/// the driver manager, which is left to report a driver that cannot be loaded.
std::string load_driver(const std::string& driver);

}  // namespace sluice
