#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/os/file_status.h"
#include "plan/planner.h"
#include "store/place.h"

namespace sluice {

/// Knows what a run reads, and keeps its outputs off that and off each other.
class OutputGuard {
 public:
  void protect_file(const std::string& path);
  /// What is there now, and wherever the next run would look.
  void protect_source(const TableLocation& where);
  void protect_table(const PlannedTable& table);

  /// Throws Error if the output would replace an input or another output, lie among the inputs, or is no ordinary
  /// file. For a folder, `inside` names the files that go into it.
  void require_safe(const Place& output, const std::vector<std::string>& inside = {}) const;
  /// Keeps later outputs away from this one.
  void reserve(const Place& output);

 private:
  /// A folder or a glob.
  struct Search {
    TableLocation where;
    /// The folder that it starts from.
    std::filesystem::path root;
  };

  void protect_local(const std::string& location, const std::string& base);
  [[nodiscard]] bool lies_in_a_checked_folder(const std::filesystem::path& path) const;
  [[nodiscard]] bool would_be_found(const std::filesystem::path& path, const std::vector<std::string>& inside) const;

  std::set<std::filesystem::path> files_;
  /// The same files, under whatever name.
  std::set<os::FileId> file_ids_;
  std::set<std::filesystem::path> folders_;
  std::vector<Search> searches_;
  std::set<std::filesystem::path> outputs_;
};

}  // namespace sluice
