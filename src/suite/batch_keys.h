// The key `batch`, and what a table that has it must hold to.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "value/batch_name.h"
#include "yaml/node.h"

namespace sluice {

inline constexpr std::string_view kBatchKey = "batch";
/// A rule, and a key of a table that is short for a check of it.
inline constexpr std::string_view kExpectEvery = "expect_every";

/// How a table falls into batches.
struct Batching {
  /// The variable that stands for a batch's name.
  std::string variable;
  /// If it is not empty, the rows of each period of this column are a batch.
  std::string column;
  Period period = Period::Day;

  /// `${DAY}`.
  [[nodiscard]] std::string mention() const { return "${" + variable + "}"; }
};

/// Throws Error unless the node is a variable's name, or a map with `column` and `every`.
Batching read_batching(const Node& node);

/// Whether the node uses the variable, directly or through the `vars` of the suite whose top level is `root`.
bool depends_on_variable(const Node& node, const std::string& variable, const Node& root);

/// Throws Error if a table's `keys` would let one batch replace another, or ask about batches that it does not have.
void require_fit_for_batches(const Node& keys, const Node& root);

}  // namespace sluice
