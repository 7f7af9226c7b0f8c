#pragma once

#include <memory>
#include <string>
#include <vector>

struct ArrowArrayStream;

namespace sluice {

class Source;

/// The data of one table: places to read, or rows already in memory. Copies share the rows.
struct Data {
  /// The table of the suite that this is. May be empty when only one table can be meant.
  std::string table;
  /// Files, folders, globs, `-` or URLs. Together they are one table.
  std::vector<std::string> locations;
  /// Set instead of `locations` by from_arrow().
  std::shared_ptr<Source> source;

  /// Takes over an Arrow C stream and keeps its batches without copying them. Throws Error if the stream fails.
  static Data from_arrow(ArrowArrayStream* stream, std::string table = {});
};

}  // namespace sluice
