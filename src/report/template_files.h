// Files that are built into a library.
#pragma once

#include <span>
#include <string_view>

namespace sluice {

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

/// Those in report/templates.
std::span<const EmbeddedFile> report_files();

}  // namespace sluice
