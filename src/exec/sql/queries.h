// A measure as SQL.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exec/sql/printer.h"
#include "exec/sql/sequence_sql.h"
#include "measure/measure.h"

namespace sluice {

/// The conditions on a row that make up one measure. An empty condition is always true, unless it says otherwise.
/// The constructor throws Untranslatable.
struct MeasureSql {
  /// `other` is the table that a Lookup looks in. `relation` must outlive this.
  MeasureSql(const Measure& measure, const Relation& relation, const Relation* other);

  std::string selected;
  /// Among the selected.
  std::string asserted;
  /// Each is empty if it is never true. For a Uniqueness or a Sequence, `failed` is only `unreadable`.
  std::string failed;
  std::string unreadable;
  std::string tallied;

  /// Aggregate: the value.
  std::string value;
  std::vector<std::string> keys;
  std::optional<SequenceSql> sequence;

  /// Each repeated key with its number of `copies`. If `numbered`, its parts are called by key_name(). The columns
  /// `beside` come too, and must be equal where the keys are.
  [[nodiscard]] std::string repeated_keys(const std::string& from, bool numbered = true,
                                          const std::vector<std::string>& beside = {}) const;
  [[nodiscard]] std::string key_name(size_t part) const;
  /// True for a row that loses a clash among the rows where `taking_part` holds. It uses window functions.
  [[nodiscard]] std::string loses_clash(const std::string& taking_part) const;

 private:
  void read_predicate(const Predicate& predicate, SqlPrinter& printer);
  void read_uniqueness(const Uniqueness& uniqueness, SqlPrinter& printer);
  void read_lookup(const Lookup& lookup, SqlPrinter& printer, const Relation& other);
  void read_aggregate(const Aggregate& aggregate, SqlPrinter& printer);
  void read_sequence(const Sequence& kind);
  void read_value(const Sql& sql);
  void read_keys(const std::vector<ExprPtr>& parts, size_t group_parts, Nulls nulls, SqlPrinter& printer);

  const Relation& relation_;
  std::string prefix_;
  // For a Uniqueness.
  Keep keep_ = Keep::First;
  std::string order_;
};

/// `relations` has one for each table of the plan, and must outlive the result. Throws Untranslatable.
MeasureSql sql_of(const Measure& measure, const std::vector<Relation>& relations);
/// What follows FROM, as a person would write it.
std::string plain_from(const Relation& relation);
/// The same for an aggregate function. Throws Untranslatable.
std::string plain_figure(const Aggregate& aggregate, const MeasureSql& sql);

enum class QueryGives : uint8_t { FailingRows, Figure };

/// One query for a person to read and run. `relations` has one for each table of the plan. Throws Untranslatable.
std::string standalone_query(const Measure& measure, QueryGives gives, const std::vector<Relation>& relations);

/// What every query calls its table, which may be a subquery.
inline constexpr std::string_view kAlias = "t";

/// ` WHERE condition`, or nothing.
std::string where(const std::string& condition);
/// ` FILTER (WHERE condition)`, or nothing.
std::string filter_clause(const std::string& condition);

/// How to start a name of our own, so that it is never taken for one of the relation's columns, nor they for it.
std::string own_prefix(const Relation& relation);

/// The names of the relation's top-level columns.
std::string column_list(const Relation& relation);

}  // namespace sluice
