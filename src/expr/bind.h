#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "expr/expr.h"
#include "table/names.h"
#include "table/source.h"

namespace sluice {

enum class WordReading : uint8_t;

/// Resolves the names and types of one table's expressions, before any data is read. It makes each conversion
/// explicit, folds constants, and gives equal expressions the same node. Failures throw Error.
class Binder {
 public:
  /// `columns` must outlive it.
  Binder(const std::vector<Column>& columns, const ReadOptions& options, const Value& now);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }

  /// Starts on a check made of `parts`. A null word that they name for a field is a value until the next check.
  void begin_check(const std::vector<ExprPtr>& parts);

  /// Null stays null.
  ExprPtr bind(const ExprPtr& expr);
  ExprPtr bind_predicate(const ExprPtr& expr);
  /// A bound expression as a value of `kind`, which may be kAnyNumber.
  ExprPtr require(const ExprPtr& bound, Kind kind);
  /// The same for a key to look for, in which a doubtful null word stays text, and so cannot be read.
  ExprPtr require_key(const ExprPtr& bound, Kind kind);

  /// Whether a text stands for a missing value in a column, as `not_null` reads it.
  [[nodiscard]] bool is_null_word(const std::string& column, std::string_view text) const;

 private:
  /// A bound node like `shape` over bound arguments.
  ExprPtr make(const Expr& shape, std::vector<ExprPtr> args, Type type);
  ExprPtr make(Op op, std::vector<ExprPtr> args, Kind kind);
  ExprPtr constant(const Value& value);
  std::vector<ExprPtr> bind_arguments(const Expr& expr);
  /// The Read inside an IsReadable. That a column's type can never be read so is then an answer, and not a fault.
  ExprPtr bind_attempted_read(const Expr& read);

  // In bind_columns.cc.
  ExprPtr bind_column(const Expr& column);
  void note_named_words(const Expr& node);
  std::shared_ptr<const CellRules> cell_rules(size_t position, const std::set<std::string>& named,
                                              WordReading reading) const;
  /// A bound text for a use that needs a number, a time or a boolean, where the doubtful null words are missing.
  ExprPtr for_typed_use(const ExprPtr& bound);

  // In bind_operators.cc. `expr` is unbound, and its arguments are given bound.
  ExprPtr bind_operator(const Expr& expr, const std::vector<ExprPtr>& args);
  ExprPtr bind_in(const std::vector<ExprPtr>& args);
  ExprPtr bind_sum(const Expr& expr, ExprPtr left, ExprPtr right);
  ExprPtr bind_product(const Expr& expr, std::vector<ExprPtr> args);
  ExprPtr bind_choice(const Expr& expr, std::vector<ExprPtr> args);
  /// The first argument as `first`, and the others as `rest`.
  std::vector<ExprPtr> require_each(std::vector<ExprPtr> args, Kind first, Kind rest);
  /// A node of the same kind as its first argument.
  ExprPtr make_like_first(const Expr& shape, std::vector<ExprPtr> args);

  // In bind_conversions.cc.
  /// As `require`, but at the suite's own request.
  ExprPtr declare(const ExprPtr& bound, Kind kind);
  /// A Date or a Timestamp.
  ExprPtr require_moment(const ExprPtr& bound);
  ExprPtr bind_cast(const ExprPtr& arg, Kind kind);
  ExprPtr bind_rank(const Expr& read, const ExprPtr& arg);
  /// Both, converted so that they compare. Throws Error if they never could.
  std::vector<ExprPtr> meet(ExprPtr a, ExprPtr b, bool ordering);
  /// `a` converted so that it compares with `b`.
  ExprPtr adapt(const ExprPtr& a, const ExprPtr& b);
  /// `side` as it takes part in an ordering with `other`.
  ExprPtr for_ordering(const ExprPtr& side, const ExprPtr& other);

  const std::vector<Column>& columns_;
  ColumnIndex index_;
  ReadOptions options_;
  Value now_;
  std::shared_ptr<const Locale> locale_;
  /// A suite spells its numbers with a point, whatever the table does.
  std::shared_ptr<const Locale> suite_locale_;
  std::map<size_t, Kind> declared_kinds_;
  std::map<size_t, std::vector<std::string>> declared_words_;
  std::map<size_t, std::set<std::string>> named_words_;
  std::unordered_map<std::string, ExprPtr> nodes_;
  std::map<ExprPtr, ExprPtr> bound_in_check_;
};

}  // namespace sluice
