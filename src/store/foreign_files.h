// Files that a folder or a glob finds, but whose rows may not be the table's.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "store/file.h"

namespace sluice {

/// A folder in which a table's writer records which of the files beside it are live.
struct TableLog {
  std::string_view folder;
  std::string_view owner;

  /// Whether a folder of that name is such a log, given that it holds a file with this name.
  [[nodiscard]] bool is_shown_by(std::string_view name) const;
  [[noreturn]] void refuse(const std::string& location) const;
};

inline constexpr std::array<TableLog, 4> kTableLogs = {{{"_delta_log", "a Delta table"},
                                                        {"metadata", "an Iceberg table"},
                                                        {".hoodie", "a Hudi table"},
                                                        {"_spark_metadata", "the output of a Spark stream"}}};

/// Throws Error, naming `location`, if this local folder has a log.
void require_no_log(const std::filesystem::path& folder, const std::string& location);

/// Takes manifests out of what one folder or glob found. Throws Error if text files remain among columnar ones.
/// Returns the names of those that it drops.
std::vector<std::string> drop_foreign_files(std::vector<std::shared_ptr<File>>& files);

}  // namespace sluice
