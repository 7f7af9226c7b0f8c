// A check that says `email = 'bob@example.com'` would give away a masked value by repeating its own words.
#pragma once

#include <set>
#include <string>

#include "expr/lexer.h"
#include "plan/masks.h"
#include "suite/suite.h"
#include "suite/to_filter.h"
#include "table/names.h"

namespace sluice {

/// The literals that one check compares with masked fields.
class MaskedLiterals {
 public:
  /// `columns` is null if the table could not be opened.
  MaskedLiterals(const Check& check, const Masks& masks, const ColumnIndex* columns);
  /// Those of a check's `to_filter`, given the masks and the columns of the other table.
  MaskedLiterals(const ToFilter& to_filter, const Masks& masks, const ColumnIndex* columns);

  [[nodiscard]] bool empty() const { return hidden_.empty(); }
  /// Takes them out of the check's name, fields, message and filter.
  void hide_in(Check& check) const;
  /// The same for the text of an error from binding the check.
  [[nodiscard]] std::string hide_in_error(std::string error) const;

 private:
  /// Whether any was found.
  bool collect(const ExprPtr& expr, const Masks& masks, const ColumnIndex* columns);
  [[nodiscard]] bool hides(const Token& token) const;
  [[nodiscard]] std::string hide_in_expression(const std::string& text) const;

  std::set<std::string> hidden_;
  /// Those of them that were taken for names of columns, being in double quotes or in none.
  std::set<std::string> misquoted_;
  /// Those that are compared with other fields.
  std::set<std::string> harmless_;
  bool in_claim_ = false;
  bool in_filter_ = false;
  bool in_to_filter_ = false;
};

}  // namespace sluice
