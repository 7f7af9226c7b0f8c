// Writes a table to its `publish` and `quarantine` paths.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "plan/planner.h"
#include "publish/faults.h"
#include "publish/staged.h"

namespace sluice {

/// A file or a folder that is being written.
class Destination {
 public:
  Destination(const std::string& path, bool is_folder);

  /// The file for one of the table's. It lasts until the next call.
  const Descriptor& open(const std::string& relative);
  void seal();
  void commit();

 private:
  std::optional<StagedFile> file_;
  std::optional<StagedFolder> folder_;
  std::optional<Descriptor> current_;
};

/// Both of a table's destinations, written in full but not yet visible.
struct Publication {
  std::unique_ptr<Destination> quarantine;
  std::unique_ptr<Destination> published;
};

/// Throws Error if the table could not be published to its paths, whatever the verdict.
void require_publishable(const PlannedTable& table);

Publication stage_publication(const PlannedTable& table, const Faults& set_aside, const Resources& resources);

/// Throws Error if an output would replace an input or another output, lie among the inputs, or is no ordinary file.
void require_safe_outputs(const std::vector<std::string>& outputs, const PlannedSuite& suite,
                          const std::vector<std::string>& other_inputs);

/// Throws Error unless the path's name tells a format that failed rows can be written in.
void require_failed_rows_format(const std::string& path);

/// Writes each table's faulty rows, masked, in the format that `path` names.
void write_failed_rows(const PlannedSuite& suite, const std::vector<Faults>& faults, const std::string& path,
                       const Descriptor& out, const Resources& resources);

}  // namespace sluice
