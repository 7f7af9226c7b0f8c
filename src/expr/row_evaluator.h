#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "expr/expr.h"
#include "table/source.h"

namespace sluice {

/// Evaluates bound expressions on one fetched row, to say why it failed.
class RowEvaluator {
 public:
  /// `record` must outlive it.
  explicit RowEvaluator(const Record& record);

  Value value(const Expr& expr);

  /// The innermost node that makes `expr` Unreadable, or null if it is not.
  ExprPtr unreadable_part(const ExprPtr& expr);

  /// The record's field for a column's name, or null if it has none.
  [[nodiscard]] const Record::Field* field(const std::string& name) const;

 private:
  std::unordered_map<std::string_view, const Record::Field*> fields_;
  Arena arena_;
  std::map<const Expr*, Value> known_;
};

}  // namespace sluice
