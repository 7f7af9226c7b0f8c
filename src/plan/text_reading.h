#pragma once

#include "expr/expr.h"

namespace sluice {

/// The unbound filter of a rule about the table, with each `IS NULL` taking words such as `NA` for text rather than
/// for missing values. Null if it has no `IS NULL`.
ExprPtr with_words_as_text(const ExprPtr& filter);

}  // namespace sluice
