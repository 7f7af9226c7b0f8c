// One query for the commonest values among the rows that fail a measure.
#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/sql_source.h"
#include "value/number.h"

namespace sluice {
namespace {

/// The rows of a key that do not fail, however many copies it has.
uint64_t rows_spared(const Measure& measure) {
  const auto* uniqueness = measure.as<Uniqueness>();
  return uniqueness != nullptr && uniqueness->keep != Keep::None ? 1 : 0;
}

/// Whether the counts have shown already that no value stands out.
bool has_only_rare_values(const Measure& measure, const Metric& metric) {
  if (measure.is<Uniqueness>()) return metric.clashes().duplicate_count == metric.clashes().duplicated_values;
  return metric.failed < fewest_rows_to_tell(measure);
}

/// What follows FROM, to give each value's parts under `names`, and its `copies`.
std::string commonest_groups(const QueriedTable& table, const Measure& measure, const MeasureSql& sql,
                             const std::vector<std::string>& names) {
  SqlPrinter printer(table.relation);
  std::vector<std::string> named;
  for (const ExprPtr& part : bad_value_parts(measure))
    named.push_back(format("{} AS {}", printer.key(part), names[named.size()]));
  const std::string condition = measure.is<Uniqueness>() ? sql_and({sql.selected, sql.asserted}) : sql.failed;
  const std::string rows = format("SELECT {} FROM {}{}", join(named, ", "), table.from(), where(condition));
  return format(
      "(SELECT {0}, count(*) AS copies FROM ({1}) AS {2} GROUP BY {0} HAVING count(*) >= {3}) AS {2} "
      "ORDER BY copies DESC, {0} LIMIT {4}",
      join(names, ", "), rows, kAlias, fewest_rows_to_tell(measure) + rows_spared(measure), kMostBadValues);
}

BadValues fetch_bad_values(const QueriedTable& table, const Measure& measure, const MeasureSql& sql) {
  const std::vector<ExprPtr> parts = bad_value_parts(measure);
  std::vector<std::string> names;
  std::vector<std::string> items;
  for (const ExprPtr& part : parts) {
    names.push_back(format("{}part{}", own_prefix(table.relation), names.size() + 1));
    items.push_back(table.for_transfer(names.back(), part->type));
  }
  items.emplace_back("copies");

  BadValues values;
  for (Record& row : table.select(items, commonest_groups(table, measure, sql, names))) {
    std::erase_if(row.fields, [](const Record::Field& field) { return field.child; });
    Explanation::Common& common = values.emplace_back();
    for (size_t i = 0; i < parts.size(); ++i) {
      const Value value = table.after_transfer(row.fields.at(i).value, parts[i]->type);
      // Either of 1.5 and 1.50 may stand for their group.
      common.cells.push_back(to_cell(value.kind == Kind::Decimal ? normalise(value) : value));
    }
    common.rows = as_count(row.fields.at(parts.size()).value) - rows_spared(measure);
  }
  return values;
}

}  // namespace

BadValues SqlSource::bad_values(const Plan& plan, const Measure& measure, const Metric& metric,
                                const Resources& resources) {
  if (has_only_rare_values(measure, metric)) return {};
  try {
    const QueriedTable table = queried(plan, measure.table, resources);
    const std::optional<Relation> other = relation_looked_in(plan, measure);
    return fetch_bad_values(table, measure, MeasureSql(measure, table.relation, other ? &*other : nullptr));
  } catch (const Untranslatable&) {
    return {};
  }
}

}  // namespace sluice
