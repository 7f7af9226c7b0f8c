// `NA` may be a missing value or Namibia, and `#DIV/0!` is no value but must not be passed over as one that is missing.
// Until `null_values` says, each use of a column takes the reading that closes the gate.
#pragma once

#include "expr/cell_rules.h"
#include "expr/expr.h"

namespace sluice {

/// An unbound value whose columns take this reading, if they have none yet.
ExprPtr with_words(const ExprPtr& value, WordReading reading);

/// The reading that an unbound Column has been given. Text if it has none.
WordReading reading_of(const Expr& column);

/// Which result of a predicate brings a row closer to failing.
enum class Closes { WhenFalse, WhenTrue, Unknown };

/// An unbound predicate in which each `IS NULL` takes the reading that closes the gate.
ExprPtr with_closing_words(const ExprPtr& predicate, Closes closes);

/// The unbound filter of a rule about the table, with each `IS NULL` taking words such as `NA` for text rather than
/// for missing values. Null if it has no `IS NULL`.
ExprPtr with_words_as_text(const ExprPtr& filter);

/// Whether this is an AND or an OR of one predicate under several readings, of which the first has every word missing.
bool joins_readings(const Expr& expr);

}  // namespace sluice
