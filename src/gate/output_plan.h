// Where a run's outputs go. What is unsafe is refused before any row is read.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/named_paths.h"
#include "publish/destination.h"

namespace sluice {

struct OutputPlan {
  /// Throws Error for any output that is unsafe, or that could not be written whatever the verdict. `other_inputs` are
  /// files such as the suite's.
  OutputPlan(const PlannedSuite& suite, const Options& options, const NamedPaths& named,
             const std::vector<std::string>& other_inputs);

  struct OfTable {
    /// Not set for rows that are in no file, which only a dry run allows.
    std::optional<Destination> publish;
    std::optional<Destination> quarantine;
    /// From needed_fields().
    std::vector<std::string> fields;
  };

  /// Every table's masked fields, and the options'.
  std::vector<std::string> masked;
  std::vector<OfTable> tables;
  std::optional<Place> failed_rows;
  std::vector<Place> reports;
};

}  // namespace sluice
