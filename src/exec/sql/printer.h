// Prints bound expressions as SQL that gives what the native executor gives.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "exec/sql/dialect.h"
#include "exec/sql/numbers.h"
#include "expr/expr.h"
#include "table/list_field.h"
#include "table/source.h"

namespace sluice {

/// A table as SQL sees it.
struct Relation {
  const Dialect* dialect = nullptr;
  /// What follows FROM: a name, or a query in brackets.
  std::string from;
  /// A column of Kind::Any is one whose type is not known, as when SQL is only being printed.
  std::vector<Column> columns;

  /// The values at one place inside a list.
  struct Elements {
    /// The way there, with each member's own spelling.
    std::vector<ListField::Step> steps;
    Type type;
    std::optional<Digits> digits;
  };

  struct Access {
    /// The column's value.
    std::string sql;
    /// Whether it may hold NaN, which SQL does not take for null.
    bool has_nan = false;
    /// For a decimal, if its type says.
    std::optional<Digits> digits;
    /// Whether it is a JSON value, whose kind may differ from row to row. SQL only tells if it is missing or empty.
    bool is_json = false;
    /// For a field inside JSON: a parent of it that is a list in some row, if there is one.
    std::string list_above;
    /// For a list of a known type: each place inside it.
    std::vector<Elements> elements;

    /// For a field such as `items[].sku`. Null if the type has no such place, or several.
    [[nodiscard]] const Elements* elements_at(const std::string& field) const;
  };
  /// For each column.
  std::vector<Access> access;
  /// Whether the native executor can take over what is Untranslatable.
  bool streams = false;
  /// Whether its SQL is only printed, so that a list of no known type may be taken to have the shape that is asked for.
  bool is_for_people = false;
};

struct Sql {
  /// It binds as tightly as a name does, and is null where the value is missing or unreadable.
  std::string value;
  /// True where the value is unreadable. Empty if it never is.
  std::string unreadable;
  /// For a Timestamp: whether it is of the type with a time zone, and not the wall-clock time in UTC.
  bool instant = false;
};

/// Throws Untranslatable.
class SqlPrinter {
 public:
  /// `relation` must outlive it.
  explicit SqlPrinter(const Relation& relation) : relation_(relation), dialect_(*relation.dialect) {}

  const Sql& print(const ExprPtr& expr);
  /// The value of something that must never be unreadable.
  std::string key(const ExprPtr& expr);
  /// The same, in a form that compares with another table's whichever type of timestamp each has.
  std::string foreign_key(const ExprPtr& expr);
  /// `NOT expr`, as a person would write it.
  std::string negated(const ExprPtr& expr);
  /// The value, with what is known of its type if it is a number. In printer_numbers.cc.
  SqlNumber number(const ExprPtr& expr);
  /// A Date or Timestamp as the wall-clock time in UTC, or in the table's zone. In printer_times.cc.
  std::string in_utc(const ExprPtr& moment);
  std::string in_zone(const ExprPtr& moment);

 private:
  Sql print_node(const Expr& expr);
  /// An operator that is unreadable just where one of its arguments is.
  Sql print_strict(const Expr& expr, std::string (SqlPrinter::*print_value)(const Expr&));
  /// True where `own` is, or any argument is unreadable. Empty if that is never.
  std::string any_unreadable(const Expr& expr, const std::string& own = "");
  [[nodiscard]] Sql print_column(const Expr& expr) const;
  [[nodiscard]] std::string print_literal(const Value& value, bool instant) const;
  [[nodiscard]] std::string print_time_literal(const Value& value, bool instant) const;

  // In printer_predicates.cc.
  std::string print_not(const Expr& expr);
  Sql print_connective(const Expr& expr);
  /// The SQL of a column that is a JSON value and has no null words. Null for anything else.
  [[nodiscard]] const std::string* json_of(const Expr& expr) const;
  Sql print_is_missing(const Expr& expr);
  Sql print_is_empty(const Expr& expr);
  std::string print_is_blank(const Expr& expr);
  Sql print_is_readable(const Expr& expr);
  Sql print_is_distinct(const Expr& expr);
  /// An argument, in the form that compares with `other`.
  std::string comparand(const ExprPtr& arg, const ExprPtr& other);
  std::string compared(const ExprPtr& a, Op op, const ExprPtr& b);
  std::string print_comparison(const Expr& expr);
  std::string print_in(const Expr& expr);
  /// `regex` is in RE2's syntax.
  [[nodiscard]] std::string matched(const std::string& text, const std::string& regex, bool whole) const;
  std::string print_pattern(const Expr& expr);

  // In printer_choices.cc.
  Sql print_choice(const Expr& expr);
  /// One result of a choice, in the type that they all share.
  Sql print_result(const Expr& choice, const std::optional<Digits>& digits, const ExprPtr& result);
  Sql print_null_if(const Expr& expr);
  Sql print_extreme(const Expr& expr);

  // In printer_lists.cc.
  Sql print_each_element(const Expr& expr);
  [[nodiscard]] Sql print_element(const Expr& expr) const;

  // In printer_arithmetic.cc.
  Sql print_arithmetic(const Expr& expr);
  /// Its Sql::unreadable leaves out that of the arguments, as does that of print_time_arithmetic().
  Sql print_number_arithmetic(const Expr& expr);
  std::string print_sign_change(const Expr& expr);
  /// An exact number, in a type that arithmetic does not overflow.
  std::string widened(const ExprPtr& number);

  // In printer_times.cc.
  Sql print_time_arithmetic(const Expr& expr);
  Sql print_days_added(const ExprPtr& date, Op op, const ExprPtr& count);
  std::string print_time_part(const Expr& expr);
  std::string print_date_trunc(const Expr& expr);
  /// As in_zone(), but never a date.
  std::string wall_clock(const ExprPtr& moment);
  std::string print_date_of(const Expr& expr);
  std::string print_localise(const Expr& expr);
  [[nodiscard]] std::string shifted(const std::string& wall, const Zone& zone, bool to_utc) const;

  // In printer_values.cc.
  Sql print_read(const Expr& expr);
  std::string print_round(const Expr& expr);
  std::string print_concat(const Expr& expr);
  std::string print_case_change(const Expr& expr);
  std::string print_replace(const Expr& expr);
  std::string print_trim(const Expr& expr);
  std::string print_length(const Expr& expr);
  std::string print_substring(const Expr& expr);

  // In printer_numbers.cc.
  /// Nothing unless it is exact, and the dialect rounds decimals.
  [[nodiscard]] std::optional<Digits> digits_of(const Expr& expr) const;
  /// What all the results of a CASE or COALESCE need together, which may not fit.
  [[nodiscard]] std::optional<Digits> digits_of_choice(const Expr& choice) const;
  [[nodiscard]] std::optional<Digits> digits_of_operand(const Expr& expr) const;
  [[nodiscard]] std::optional<Digits> digits_of_round(const Expr& round) const;
  [[nodiscard]] std::optional<Digits> digits_of_arithmetic(const Expr& expr) const;

  const Relation& relation_;
  const Dialect& dialect_;
  std::map<const Expr*, Sql> printed_;
};

/// The values that a CASE or COALESCE may give, other than NULL.
std::vector<ExprPtr> results_of(const Expr& choice);
/// As Type::single, for any expression.
bool is_single(const Expr& expr);

// Of the conditions that are not empty. Empty if there are none.
std::string sql_and(std::vector<std::string> conditions);
std::string sql_or(std::vector<std::string> conditions);

/// For a value that SQL would compute even where one of its arguments is unreadable.
Sql null_where_unreadable(const std::string& value, const std::string& unreadable);

/// Without the brackets around the whole of it.
std::string unbracketed(const std::string& sql);

}  // namespace sluice
