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
  /// A bound expression as a value of `kind`, where Decimal stands for any number.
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
  ExprPtr bind_column(const Expr& column);
  std::shared_ptr<const CellRules> cell_rules(size_t position, const std::set<std::string>& named,
                                              WordReading reading) const;
  /// A bound text for a use that needs a number, a time or a boolean, where the doubtful null words are missing.
  ExprPtr for_typed_use(const ExprPtr& bound);
  /// As `require`, but at the suite's own request.
  ExprPtr declare(const ExprPtr& bound, Kind kind);
  ExprPtr bind_rank(const Expr& read, const ExprPtr& arg);
  /// `side` as it takes part in an ordering with `other`.
  ExprPtr for_ordering(const ExprPtr& side, const ExprPtr& other);
  ExprPtr bind_operator(const Expr& expr, std::vector<ExprPtr> args);
  ExprPtr bind_in(std::vector<ExprPtr> args);
  ExprPtr bind_cast(const ExprPtr& arg, Kind kind);
  ExprPtr bind_choice(Op op, std::vector<ExprPtr> args);
  /// `a` converted so that it compares with `b`.
  ExprPtr adapt(const ExprPtr& a, const ExprPtr& b);
  std::vector<ExprPtr> meet(ExprPtr a, ExprPtr b, bool ordering);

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
