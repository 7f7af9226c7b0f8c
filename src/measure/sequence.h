// What a Sequence asks of neighbouring rows, and what is found.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "measure/metric.h"
#include "table/row_id.h"
#include "table/source.h"

namespace sluice {

struct SequenceTerms {
  /// Each says what Sequence::values are. A row that lacks one of them is not asserted, except in a range.
  enum class Demand : uint8_t {
    NoGaps,     ///< One value, which is a step after the next lower one.
    Sorted,     ///< What puts the rows in order, unless that is their input order, and then the value.
    NoOverlap,  ///< The start and the end of a half-open range.
  };

  Demand demand = Demand::NoGaps;
  /// NoGaps: an Integer or a Duration above zero. If it is missing, integers go by 1, and dates and times by a day.
  Value step;
  // Sorted.
  bool in_input_order = false;
  bool descending = false;
  bool strict = false;
  // NoOverlap.
  bool allows_gaps = true;

  /// Whether dates and times step by days or months, which are those of the table's zone.
  [[nodiscard]] bool steps_by_calendar() const {
    if (demand != Demand::NoGaps || step.kind == Kind::Integer) return false;
    return step.missing() || step.in_months || step.exact % kNanosPerDay == 0;
  }
  /// In units, nanoseconds or months.
  [[nodiscard]] Int128 step_size(bool of_integers) const {
    if (step.present()) return step.exact;
    return of_integers ? 1 : kNanosPerDay;
  }
  /// For a message about a value that is anything else.
  [[nodiscard]] std::string_view what_it_reads() const {
    if (demand == Demand::Sorted) return "a value that has an order";
    if (demand == Demand::NoOverlap) return "a number, a date or a time";
    if (step.missing()) return "an integer, a date or a time";
    return step.kind == Kind::Integer ? "an integer" : "a date or a time";
  }
  /// Whether NoGaps can step through values of this kind.
  [[nodiscard]] bool can_step_through(Kind kind) const {
    if (is_number(kind)) return step.kind != Kind::Duration;
    if (is_moment(kind)) return step.kind != Kind::Integer;
    return kind == Kind::Time && !steps_by_calendar() && step.kind == Kind::Duration;
  }
};

/// Whether a bound value of a Sequence is text that is read as the number or the time that it spells.
inline bool is_read_as_spelled(const Expr& value) { return value.mark == Mark::ReadAsRank; }

struct Neighbours {
  /// No report shows more rows of one check.
  static constexpr size_t kMostKept = 1000;

  /// Between values, or between ranges that may have none.
  uint64_t gaps = 0;
  /// The steps that fall in those gaps. It stops at the largest count.
  uint64_t missing_values = 0;
  /// The distinct values that are not a whole number of steps after the one before.
  uint64_t off_step = 0;
  /// The ranges that end before they start.
  uint64_t reversed = 0;
  /// The rows that fail since a value is of another kind than the one that it meets.
  uint64_t unlike = 0;

  /// For each of the first rows that fail, the one that it is at odds with, if there is one.
  std::map<RowId, RowId> previous;
  /// If set, it gives the same for the first row that fails in any group, which takes longer.
  std::function<std::optional<RowId>(RowId)> previous_in_group;
  /// Those rows, from a database.
  std::vector<Record> records;

  [[nodiscard]] std::optional<RowId> neighbour_of(RowId row) const {
    if (const auto found = previous.find(row); found != previous.end()) return found->second;
    return previous_in_group ? previous_in_group(row) : std::nullopt;
  }

  /// Its counts, and nothing about rows.
  void add_counts(const Neighbours& other) {
    gaps += other.gaps;
    add_missing_values(other.missing_values);
    off_step += other.off_step;
    reversed += other.reversed;
    unlike += other.unlike;
  }

  void add_missing_values(__uint128_t more) {
    missing_values = more > UINT64_MAX - missing_values ? UINT64_MAX : missing_values + static_cast<uint64_t>(more);
  }
};

/// Null if the metric is of another kind of measure.
inline const Neighbours* neighbours_in(const Metric& metric) {
  const auto* own = std::get_if<std::shared_ptr<const Neighbours>>(&metric.own);
  return own != nullptr ? own->get() : nullptr;
}

}  // namespace sluice
