// The expression tree. Rules and the parser build it, Binder gives it types, and the two executors evaluate or print
// it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "value/value.h"

namespace sluice {

enum class Op : uint8_t {
  Column,
  Literal,
  Now,
  CurrentDate,

  // Predicates.
  Not,
  And,  ///< Of any number of arguments, as is Or.
  Or,
  IsMissing,
  IsEmpty,     ///< The empty string. False for anything else, a missing value too.
  IsBlank,     ///< Text of nothing but Unicode white space.
  IsReadable,  ///< Of a Read.
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  In,  ///< The first argument among the others.
  Like,
  ILike,
  Search,   ///< A regular expression found anywhere in the text.
  Matches,  ///< A regular expression that matches the whole text.

  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,
  Negate,
  Abs,
  Round,
  Concat,
  Lower,
  Upper,
  Trim,
  Length,
  Substring,
  Year,
  Month,
  Day,
  Case,  ///< Conditions and results in turn, then the ELSE.
  Coalesce,
  NullIf,
  Cast,      ///< SQL's CAST, which rounds a number and drops a time of day. Binding turns it into the next three.
  Read,      ///< read_as(): exact or Unreadable.
  DateOf,    ///< The day of a moment in the table's zone.
  Localise,  ///< A typed wall-clock time, read in the table's zone.
};

/// Whether its result is true or false, whatever its arguments are.
bool is_predicate(Op op);
/// Equal and NotEqual.
bool is_equality(Op op);
/// Less, LessEqual, Greater and GreaterEqual.
bool is_ordering(Op op);
/// Either of those two.
bool is_comparison(Op op);
bool is_pattern(Op op);
/// Add, Subtract, Multiply, Divide and Modulo.
bool is_arithmetic(Op op);

/// What sets a node apart from others of its operator.
enum class Mark : uint8_t {
  None,
  ReadAsRank,    ///< A Read that leaves a value as it is, unless it cannot be put in order: see as_rank().
  ReadWhole,     ///< A Read to text at the suite's own request, so that a list or an object becomes its JSON.
  DeclaredText,  ///< A function whose result the suite has cast to text.
  Readings,      ///< An AND or an OR: see joins_readings().
};

struct Expr;
using ExprPtr = std::shared_ptr<const Expr>;

struct CellRules;
struct Locale;
class Pattern;
class ValueSet;

struct Expr {
  static constexpr size_t kNoColumn = SIZE_MAX;
  static constexpr size_t kManyColumns = SIZE_MAX - 1;

  Op op = Op::Literal;
  std::vector<ExprPtr> args;
  /// Column: its name (as typed until bound). Literal: its text. A pattern operator: the pattern.
  std::string text;
  /// Literal: its value, whose text is `text`; use literal().
  Value value;
  /// Cast and Read: the target. For the others, binding sets it.
  Type type;
  int depth = 1;
  Mark mark = Mark::None;

  // Set by binding.
  /// Dense within a table, and the same for equal expressions, which are therefore evaluated once.
  size_t id = 0;
  /// The position of the only column that it reads, or one of the two constants.
  size_t column = kNoColumn;
  std::shared_ptr<const Locale> locale;
  std::shared_ptr<const CellRules> cell_rules;  ///< Column: null if its texts are taken as they are.
  std::shared_ptr<const Pattern> pattern;
  std::shared_ptr<const ValueSet> set;

  [[nodiscard]] bool reads_one_column() const { return column != kNoColumn && column != kManyColumns; }
  [[nodiscard]] Value literal() const { return has_bytes(value.kind) ? Value::of(value.kind, text) : value; }
};

ExprPtr column(std::string name);
ExprPtr literal(const Value& value);
/// A value from a suite, which takes the type of what it meets.
ExprPtr untyped(std::string_view text);
ExprPtr call(Op op, std::vector<ExprPtr> args);
/// `op` is Cast or Read.
ExprPtr convert(Op op, ExprPtr arg, Kind kind);
/// `op` is a pattern operator. Throws Error if the pattern is not valid.
ExprPtr match(Op op, ExprPtr arg, std::string pattern);
ExprPtr is_in(ExprPtr arg, const std::vector<std::string>& untyped_values);

inline ExprPtr negation(ExprPtr arg) { return call(Op::Not, {std::move(arg)}); }
inline ExprPtr is_missing(ExprPtr arg) { return call(Op::IsMissing, {std::move(arg)}); }
/// Of the parts that are not null. Null if there are none.
ExprPtr all_of(std::vector<ExprPtr> parts);
ExprPtr any_of(std::vector<ExprPtr> parts);

/// Visits each node, parents first. A null expression has none.
void walk(const ExprPtr& expr, const std::function<void(const Expr&)>& visit);
/// The distinct names of its columns, in order of appearance.
std::vector<std::string> column_names(const ExprPtr& expr);

/// Parses a SQL expression. Throws Error naming the position.
ExprPtr parse_expression(std::string_view text);

}  // namespace sluice
