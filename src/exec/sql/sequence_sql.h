// A Sequence as SQL, with window functions.
#pragma once

#include <string>
#include <vector>

#include "exec/sql/printer.h"
#include "measure/measure.h"
#include "measure/sequence.h"

namespace sluice {

class SequenceSql {
 public:
  /// Whether it matters which of two rows that tie goes first. It never changes a count.
  enum class Ties : uint8_t { Any, ByContent };

  /// What the windows of a query run over.
  struct Window {
    /// ` ORDER BY` follows it.
    std::string partition;
    /// It follows the order.
    std::string tie_break;
  };

  /// What a comparable row adds to the counts of Neighbours. Each is empty if it never adds anything.
  struct Tallies {
    std::string follows_gap;
    std::string is_off_step;
    /// The missing values, times step().
    std::string distance_skipped;
  };

  /// What finds a row's neighbour: its `own` is what `wanted` is in the row that is at odds with it.
  struct Link {
    std::string own;
    std::string wanted;
    bool may_be_null = false;
  };

  /// `selected` is as in MeasureSql. The sequence and the relation must outlive it. Throws Untranslatable.
  SequenceSql(const Sequence& sequence, const Relation& relation, std::string selected);

  /// Among the selected. Empty if all are.
  [[nodiscard]] const std::string& asserted() const { return asserted_; }
  // Each of these two is empty if it is never true.
  [[nodiscard]] const std::string& unreadable() const { return unreadable_; }
  [[nodiscard]] const std::string& reversed() const { return reversed_; }
  /// The rows that have neighbours.
  [[nodiscard]] const std::string& comparable() const { return comparable_; }

  /// True for a row that fails among the rows where `taking_part` holds. It uses window functions.
  [[nodiscard]] std::string fails(const std::string& taking_part, Ties ties) const;

  /// For a query of only the rows that are comparable.
  [[nodiscard]] Window window_of_comparable() const;
  /// For a query of all rows, of which those where `eligible` holds are compared.
  [[nodiscard]] Window window_among(const std::string& eligible, Ties ties) const;

  // Each of these is about a comparable row.
  [[nodiscard]] std::string is_at_odds(const Window& window) const;
  [[nodiscard]] Tallies tallies(const Window& window) const;
  [[nodiscard]] std::vector<Link> links(const Window& window) const;

  /// The first thing that orders the rows of a group.
  [[nodiscard]] const std::string& first_value() const { return first_; }
  /// In units, microseconds or months.
  [[nodiscard]] Int128 step() const { return step_; }

 private:
  /// From an earlier value of Demand::NoGaps to the row's own.
  struct Distance {
    std::string size;
    /// Where it is no whole number of months. Empty unless it is in months.
    std::string is_uneven;
  };

  void read_steps(const ExprPtr& value, SqlPrinter& printer);
  std::string read_integer(const ExprPtr& value, SqlPrinter& printer);
  void read_sorted(const std::vector<ExprPtr>& values, SqlPrinter& printer);
  void read_range(const ExprPtr& from, const ExprPtr& to, SqlPrinter& printer);
  [[nodiscard]] std::string ordered_value(const ExprPtr& value, SqlPrinter& printer) const;

  [[nodiscard]] std::string lag(const std::string& value, const Window& window) const;
  [[nodiscard]] std::string next_lower_value(const Window& window) const;
  [[nodiscard]] Distance distance_from(const std::string& earlier) const;
  [[nodiscard]] std::string over_earlier_rows(const std::string& aggregate, const Window& window) const;
  [[nodiscard]] std::string earlier_ranges_all_end(const Window& window) const;
  [[nodiscard]] std::string furthest_end(const Window& window) const;
  [[nodiscard]] std::string starts_after_gap(const Window& window) const;

  const SequenceTerms& terms_;
  const Relation& relation_;
  std::string selected_;
  std::string asserted_;
  std::string unreadable_;
  std::string reversed_;
  std::string comparable_;

  std::vector<std::string> within_;
  /// Sequence::values. A time that steps by a fixed length is here its microseconds.
  std::string first_;
  std::string last_;
  /// What follows ORDER BY.
  std::string order_;
  Int128 step_ = 1;
};

}  // namespace sluice
