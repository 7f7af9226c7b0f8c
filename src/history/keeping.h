// For how long a scan's rows are kept.
#pragma once

#include <cstdint>
#include <optional>

#include "history/lineages.h"

namespace sluice::history {

struct Keeping {
  /// `said` is the `keep_records` of the table or its suite. With none, only a service's scan keeps rows, since no
  /// other report of it shows them.
  Keeping(std::optional<int64_t> said, bool of_service);

  int64_t seconds;
  bool by_service;
};

/// Brings forward the end of each of a table's rows that was to be kept for longer than it would be now. Returns the
/// lineage's new `keep_seconds`.
int64_t shorten_keeping(const Database& database, const Lineage& lineage, std::optional<int64_t> said);

}  // namespace sluice::history
