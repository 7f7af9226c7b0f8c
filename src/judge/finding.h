// Why a check's assertion does not hold. A finding is data: stages decide by it, and it is worded last.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

namespace sluice {

struct Check;

/// More rows fail than the check allows.
struct RowsFailed {
  uint64_t failed = 0;
  uint64_t asserted = 0;
  /// Among the failed.
  uint64_t unreadable = 0;
  /// For a check with groups: a sentence that counts those that fail, and the same with the worst named.
  std::string groups;
  std::string groups_named;
  /// For a key that is unique across batches: a sentence that names those which have it already.
  std::string elsewhere;
};

/// A rule about the whole table rejects its figure.
struct FigureRejected {
  /// In the rule's words, since only it knows what its figure means.
  std::string reason;
  /// Set if `reason` may quote cells.
  std::string reason_without_cells;
};

/// A figure that left out what could not be read would be a false pass.
struct FigureUnreadable {
  std::string table;
  uint64_t unreadable = 0;
  uint64_t asserted = 0;
};

/// The check had no row to assert, and `require_rows` or `--strict` wants one.
struct NothingAsserted {};

/// The filter selects no row, but would select some if case and surrounding space were ignored.
struct FilterNearlyMatches {
  uint64_t rows = 0;
};

/// Part of the check cannot be judged yet, which `--strict` does not allow.
struct NotYetJudged {
  std::string caveat;
};

using Finding =
    std::variant<RowsFailed, FigureRejected, FigureUnreadable, NothingAsserted, FilterNearlyMatches, NotYetJudged>;

/// What a check's first failing rows add to its finding. It is empty until they are fetched.
struct Evidence {
  struct Unreadable {
    /// `qty is not a number`, of the first such row.
    std::string cause;
    uint64_t rows = 0;
    uint64_t asserted = 0;
  };
  std::optional<Unreadable> unreadable;
  /// The rule's sentence about a failing value.
  std::string remark;
  /// Which reading option would read a row otherwise. It is a note, and no part of the message.
  std::string reading_note;
};

/// The message of a check that does not hold, which is also that of its Shape Anomaly.
std::string message_of(const Finding& finding, const Check& check, const Evidence& evidence = {});

/// What that message says of the rows before it counts them: `a has no value`.
std::string statement_of(const RowsFailed& rows, const Check& check, const Evidence& evidence);

/// ` (applied to records where ...)`, or nothing.
std::string filter_suffix(const Check& check);

}  // namespace sluice
