// What a table is told, when it is opened, of how the suite's checks will use it.
#include <algorithm>
#include <unordered_set>

#include "connect/open.h"
#include "plan/planner.h"
#include "plan/whole_rows.h"
#include "table/list_field.h"

namespace sluice {
namespace {

/// Names in the order in which they were first added.
class NameList {
 public:
  explicit NameList(std::vector<std::string>& names) : names_(names) {}

  /// A source is asked for the list that holds a field's elements.
  void add(const std::string& field) {
    const std::string name = outermost_list_of(field);
    if (!name.empty() && seen_.insert(name).second) names_.push_back(name);
  }
  void add_columns(const std::vector<ExprPtr>& expressions) {
    for (const ExprPtr& expr : expressions) {
      for (const std::string& name : column_names(expr)) add(name);
    }
  }

 private:
  std::vector<std::string>& names_;
  std::unordered_set<std::string> seen_;
};

std::vector<std::string> masked_fields(const PlannedTable& table, const Planning& planning) {
  std::vector<std::string> masked = table.masked_fields;
  for (const std::string& field : planning.masks) {
    if (std::ranges::count(masked, field) == 0) masked.push_back(field);
  }
  return masked;
}

/// The fields of `table` that one check reads. It may be another table's check.
void add_fields_read_by(const Check& check, bool is_its_own, const std::string& table, NameList& fields) {
  for (const Measure& measure : check.claim.measures) {
    const bool measures_it = measure.table_name.empty() ? is_its_own : measure.table_name == table;
    if (measures_it) fields.add_columns(measure.expressions());
    for (const OtherTable* other : measure.others()) {
      if (other->name == table) fields.add_columns(other->expressions());
    }
  }
  if (!is_its_own) return;
  fields.add_columns({check.filter});
  for (const std::string& field : check.claim.fields) fields.add(field);
}

}  // namespace

OpenRequest open_request_for(const PlannedTable& table, const std::vector<PlannedTable>& all,
                             const Planning& planning) {
  const auto has_masks = [](const PlannedTable& each) { return !each.masked_fields.empty(); };
  const auto is_about_columns = [](const Check& check) { return check.claim.is_about_columns; };
  OpenRequest request{.options = table.spec.options,
                      .masked = masked_fields(table, planning),
                      .any_mask = !planning.masks.empty() || std::ranges::any_of(all, has_masks),
                      .every_column = planning.every_column || std::ranges::any_of(table.spec.checks, is_about_columns),
                      .resources = planning.resources,
                      .sessions = planning.sessions.get()};

  request.every_column |= has_whole_rows_read(table, all);
  // A database's rows are fetched once, and its keys are the first to be read.
  const auto is_across_batches = [](const Check& check) { return check.claim.is_across_batches; };
  request.every_column |= std::ranges::any_of(table.spec.checks, is_across_batches) && !table.spec.source &&
                          !table.spec.where.locations.empty() && is_database(table.spec.where, table.spec.options);

  NameList fields(request.fields);
  for (const PlannedTable& owner : all) {
    for (const Check& check : owner.spec.checks) add_fields_read_by(check, &owner == &table, table.spec.name, fields);
  }

  NameList other_fields(request.other_fields);
  for (const Check& check : table.spec.checks) other_fields.add(check.message_field);
  for (const std::string& field : request.masked) other_fields.add(field);
  for (const auto& [field, kind] : request.options.types) other_fields.add(field);
  for (const auto& [field, words] : request.options.null_values_by_field) other_fields.add(field);
  return request;
}

}  // namespace sluice
