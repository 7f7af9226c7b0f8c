// The expression tree. Rules and the parser build it, Binder gives it types, and the two executors evaluate or print
// it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "expr/op.h"
#include "value/value.h"

namespace sluice {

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

inline bool is_literal(const ExprPtr& expr) { return expr->op == Op::Literal; }
/// Whether an argument of a Case or a Coalesce is a condition, and not one of its results.
bool is_condition_of(const Expr& choice, size_t position);

/// Visits each node, parents first. A null expression has none.
void walk(const ExprPtr& expr, const std::function<void(const Expr&)>& visit);
/// The distinct names of its columns, in order of appearance.
std::vector<std::string> column_names(const ExprPtr& expr);

/// Parses a SQL expression. Throws Error naming the position.
ExprPtr parse_expression(std::string_view text);

}  // namespace sluice
