#include "plan/to_filter_rows.h"

namespace sluice {

Measure rows_chosen_by(const PlannedSuite& suite, const ToFilter& to_filter) {
  const Measure rows{.kind = Predicate{literal(Value::boolean(true))}, .filter = to_filter.condition};
  return bind_measure(suite, table_named(suite.tables, to_filter.table), rows);
}

}  // namespace sluice
