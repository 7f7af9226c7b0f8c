#pragma once

#include <optional>
#include <string>

namespace sluice {

/// The path of the nearest `sluice.yaml`, in the file's folder or in one above it, that includes the file.
std::optional<std::string> suite_that_includes(const std::string& path);

}  // namespace sluice
