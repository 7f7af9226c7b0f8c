// Which of a table's batches a run checks.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "series/batched_table.h"

namespace sluice {

/// How the user asked for a batch, which says what its output may replace.
enum class Naming {
  None,     ///< Only what the history knows, and nothing that has more files or rows.
  InRange,  ///< Also what the history does not know.
  Exactly,  ///< Anything.
};

struct ChosenBatch {
  ScannedBatch batch;
  Naming naming = Naming::None;
  /// False for one that was named, and that the table was seen not to have.
  bool is_there = true;
  /// Whether it is a period that had rows, and has none now.
  bool is_emptied = false;
};

struct BatchChoice {
  /// In their order.
  std::vector<ChosenBatch> batches;
  /// Those that are left out only because they are done.
  std::vector<ScannedBatch> done;
  /// What there is to say of those that are not chosen.
  std::vector<std::string> notes;
  /// Which batches there are, for someone who has asked for none of them.
  std::string extent;
};

/// What --batch, or --var for the table's variable, asks for. Throws Error if the options contradict each other.
std::optional<BatchRange> batches_asked_for(const Options& options, const Batching& batching);

/// Throws Error if the table's batches cannot be found.
BatchChoice choose_batches(const SeriesRequest& run, const BatchLedger& ledger, BatchedTable& table);

}  // namespace sluice
