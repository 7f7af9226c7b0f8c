// What an alert says, whatever the channel. Each list and each text in it has a limit, and each text is valid UTF-8.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "notify/alert.h"

namespace sluice {

struct Message {
  struct Row {
    std::string file;
    std::optional<uint64_t> row;
    std::optional<uint64_t> line;
    NamedCells values;
    /// How many columns are left out.
    uint64_t more_values = 0;
    /// The start of a malformed record.
    std::string text;
  };

  struct Item {
    Change change;
    /// Whether its event is Quarantined though no row was set aside.
    bool only_would_quarantine = false;
    /// Why the check failed, or the error. Empty for what has recovered, or is not in the result.
    std::string message;
    std::optional<uint64_t> asserted_rows;
    std::optional<uint64_t> failed_rows;
    std::string assignee;
    /// Only these two quote cells.
    std::string explanation;
    std::vector<Row> rows;
  };

  /// The same each time that this alert is sent to this channel.
  std::string id;
  std::string suite;
  std::string env;
  std::string user;
  std::string host;
  /// Unset if the scan is in no history.
  std::optional<int64_t> scan;
  /// Empty for a full scan.
  std::string batch;
  std::string started_at;
  bool gate_is_open = false;
  /// `2 of 5 checks failed`.
  std::string summary;
  /// `2 opened, 1 recovered`, of all the changes.
  std::string tally;
  /// The gravest first.
  std::vector<Item> items;
  /// How many changes are left out.
  uint64_t more_items = 0;

  /// What shows the whole scan. Empty if nothing can.
  [[nodiscard]] std::string command() const;
  /// How many items, explanations and rows it has.
  [[nodiscard]] size_t parts() const;
  /// Without those that matter least.
  [[nodiscard]] Message cut_to(size_t most_parts) const;
};

inline constexpr size_t kMostItems = 20;

Message message_of(const Channel& channel, const Alert& alert);

/// Valid UTF-8 of at most `bytes`, which ends with `…` if it is not the whole text.
std::string clipped(std::string_view text, size_t bytes);

}  // namespace sluice
