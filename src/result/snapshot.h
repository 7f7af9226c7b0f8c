// What a monitor saw of one figure in one batch, and what it made of that. The history keeps these.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sluice/result.h"

namespace sluice {

struct Snapshot {
  /// How a part of a key starts that is a keyed digest, in place of a masked value.
  static constexpr char kHiddenMark = '\x01';

  /// The figure in one group, or with an empty key, in the table.
  struct Entry {
    std::vector<std::string> key;
    /// Unset if it cannot be computed. Of a distribution, it is the size of the change.
    std::optional<double> value;
    uint64_t rows = 0;
    /// Passed, Learning or Warned.
    Status status = Status::Learning;
    std::optional<double> lowest;
    std::optional<double> highest;
  };

  /// The rows that have one value, which is the last part of the key.
  struct Bin {
    std::vector<std::string> key;
    uint64_t rows = 0;
  };

  /// What follows the figure from batch to batch.
  std::string subject;
  /// `the median of amount`.
  std::string phrase;
  /// Those whose values it holds, or is made of.
  std::vector<std::string> columns;
  std::vector<Entry> entries;
  /// Of a distribution.
  std::vector<Bin> bins;
  /// Whether the numbers among those are rounded.
  bool is_coarse = false;
  /// Of what was seen, and not of what was made of it.
  std::string digest;
};

}  // namespace sluice
