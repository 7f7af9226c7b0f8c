#include "plan/fit_sequence.h"

#include <algorithm>

#include "expr/single_values.h"
#include "expr/typing.h"
#include "measure/sequence.h"
#include "table/names.h"

namespace sluice {
namespace {

bool is_named_as_text(const Expr& value, const PlannedTable& table) {
  const auto names_it = [&](const auto& declared) {
    const auto& [field, kind] = declared;
    return kind == Kind::Text && matching_columns(table.data->columns(), field) == std::vector{value.column};
  };
  return std::ranges::any_of(table.spec.options.types, names_it);
}

/// Whether the kind of each value is known before it is read.
bool is_settled(const ExprPtr& value) { return !is_read_as_spelled(*value) && kind_of(value) != Kind::Missing; }

void require_steps(const ExprPtr& value, const SequenceTerms& terms) {
  if (!is_settled(value) || terms.can_step_through(kind_of(value))) return;
  if (is_number(kind_of(value))) fail("{} needs a `step` that is a whole number", describe_value(value));
  if (is_moment(kind_of(value)) || kind_of(value) == Kind::Time)
    fail("{} needs a `step` that is a time, such as 15m", describe_value(value));
  fail("{} is not an integer, a date or a time", describe_value(value));
}

void require_range(const ExprPtr& from, const ExprPtr& to) {
  // Every range would be empty, and would pass.
  if (from->column == to->column) fail("`from` and `to` must be different columns");
  for (const ExprPtr& bound : {from, to}) {
    if (kind_of(bound) == Kind::Boolean) fail("{} cannot bound a range", describe_value(bound));
  }
  if (is_settled(from) && is_settled(to) && family_of(kind_of(from)) != family_of(kind_of(to)))
    fail("{} cannot be compared with {}", describe_value(from), describe_value(to));
}

}  // namespace

void fit_sequence(Sequence& sequence, const PlannedTable& table) {
  for (ExprPtr& value : sequence.values) {
    if (kind_of(value) == Kind::Nested) fail_not_single(value);
    if (is_read_as_spelled(*value) && is_named_as_text(*value, table)) value = ExprPtr(value->args[0]);
  }
  const SequenceTerms& terms = *sequence.terms;
  switch (terms.demand) {
    case SequenceTerms::Demand::NoGaps:
      require_steps(sequence.values[0], terms);
      break;
    case SequenceTerms::Demand::Sorted:
      // An engine's rows are only ever measured in SQL, which refuses this by itself.
      if (terms.in_input_order && table.data->residence() == Residence::Database)
        fail("the rows of a database have no order of their own, so give `order_by`");
      break;
    case SequenceTerms::Demand::NoOverlap:
      require_range(sequence.values[0], sequence.values[1]);
      break;
  }
}

}  // namespace sluice
