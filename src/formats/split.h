// What quarantine asks of each columnar format.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/os/descriptor.h"
#include "base/resources.h"

namespace sluice {

/// The columns that quarantined and failed rows gain.
inline constexpr std::array<std::string_view, 3> kAddedColumns = {"_file", "_row", "_failed_checks"};

/// Copies each row of one file, untouched, to one of two files of the same format.
struct Split {
  /// Null if no row is bad and the file has been copied whole, so that only an empty `bad` is wanted.
  const Descriptor* good = nullptr;
  const Descriptor* bad = nullptr;
  /// What `bad` calls kAddedColumns.
  std::array<std::string, kAddedColumns.size()> added;
  /// What `_file` holds.
  std::string file_name;
  /// Writes 1 for each of `count` rows from `first` that is bad, else 0. Any thread may call it.
  std::function<void(uint64_t first, size_t count, uint8_t* out)> mark_bad;
  /// What `_failed_checks` holds for a bad row.
  std::function<std::string(uint64_t row)> failed_checks;
  Resources resources;
  /// If set, it is told the name of the column in which both halves store a pandas RangeIndex.
  std::function<void(const std::string&)> on_index;
};

}  // namespace sluice
