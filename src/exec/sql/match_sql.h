// A Match as SQL.
#pragma once

#include <string>
#include <vector>

#include "exec/sql/printer.h"
#include "measure/match.h"

namespace sluice {

/// Both tables' rows are stacked and then windowed by their keys. A join would not do, since PostgreSQL cannot hash one
/// in which null equals null, and a repeated key would multiply its rows.
class MatchSql {
 public:
  /// The arguments must outlive it. Throws Untranslatable.
  MatchSql(const Measure& measure, const Relation& ours, const Relation& theirs);

  /// What follows FROM. It has a row for each of ours, and for each of theirs that is not paired, with these columns:
  /// - `difference`, as the word_for() a RowChange, or `unchanged`, or `unpaired` if the other table repeats its key
  /// - `side`, which is 1 for one of ours, and `nth`, which numbers the rows of a key
  /// - each of key_names(), and a differs_name() for each value
  /// - with `whole_rows`, a shown_name() for each column of either table that is no child
  [[nodiscard]] std::string compared_rows(bool whole_rows) const;
  [[nodiscard]] std::vector<std::string> key_names() const;
  static std::string differs_name(size_t value);
  static std::string shown_name(bool ours, size_t column);
  static std::string_view word_for(RowChange change);

  /// For a person to read and run: each row that differs, with the old and the new value of each column.
  [[nodiscard]] std::string standalone_query() const;
  /// A condition on a row of our table: that it is selected, and is not unchanged.
  [[nodiscard]] std::string row_fails() const;

 private:
  /// A column of the stacked rows. It is null in the rows of the other table.
  struct Carried {
    std::string name;
    std::string sql;
    bool is_ours;
  };

  void add_key(const ExprPtr& our_key, SqlPrinter& ours, const ExprPtr& their_key, SqlPrinter& theirs);
  void add_value(const ExprPtr& our_value, SqlPrinter& ours, const ExprPtr& their_value, SqlPrinter& theirs);
  [[nodiscard]] std::string operand(const ExprPtr& expr, SqlPrinter& printer) const;
  [[nodiscard]] std::string within_tolerance(const SqlNumber& a, const SqlNumber& b) const;
  [[nodiscard]] std::string rows_of(bool ours, const std::vector<Carried>& carried) const;
  [[nodiscard]] std::string windowed_rows(const std::vector<Carried>& carried) const;

  const Match& match_;
  const Relation& ours_;
  const Relation& theirs_;
  const Dialect& dialect_;
  std::string our_filter_;
  std::string their_filter_;
  std::vector<std::string> our_keys_;
  std::vector<std::string> their_keys_;
  /// Ours and then theirs, for each pair.
  std::vector<Carried> values_;
  /// For each pair, a condition on the carried values that is never null.
  std::vector<std::string> differs_;
};

}  // namespace sluice
