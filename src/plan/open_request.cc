// What a table is told, when it is opened, of how the suite's checks will use it.
#include <algorithm>
#include <unordered_set>

#include "plan/masked_uses.h"
#include "plan/matched_tables.h"
#include "plan/planner.h"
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

std::vector<std::string> masked_fields(const PlannedTable& table, const std::vector<PlannedTable>& all,
                                       const Planning& planning) {
  std::vector<std::string> masked = table.spec.masked;
  masked.insert(masked.end(), planning.masks.begin(), planning.masks.end());
  const auto masks_of = [&](const std::string& other) {
    std::vector<std::string> fields = all[table_named(all, other)].spec.masked;
    fields.insert(fields.end(), planning.masks.begin(), planning.masks.end());
    return Masks(fields);
  };
  for (const Check& check : table.spec.checks)
    std::ranges::copy(keys_that_reveal(check, masks_of), std::back_inserter(masked));
  // An unchanged row has the same values in both.
  for (const PlannedTable* matched : tables_matched_with(table, all)) {
    if (matched != &table) std::ranges::copy(matched->spec.masked, std::back_inserter(masked));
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

/// A query may use columns that it does not name.
bool is_queried(const PlannedTable& table, const std::vector<PlannedTable>& all) {
  const auto queries_it = [&](const Measure& measure) {
    return measure.is<Query>() && std::ranges::count(measure.table_names(), table.spec.name) > 0;
  };
  const auto has_such_a_query = [&](const Check& check) {
    return std::ranges::any_of(check.claim.measures, queries_it);
  };
  return std::ranges::any_of(
      all, [&](const PlannedTable& owner) { return std::ranges::any_of(owner.spec.checks, has_such_a_query); });
}

}  // namespace

OpenRequest open_request_for(const PlannedTable& table, const std::vector<PlannedTable>& all,
                             const Planning& planning) {
  const auto has_masks = [](const PlannedTable& each) { return !each.spec.masked.empty(); };
  const auto is_about_columns = [](const Check& check) { return check.claim.is_about_columns; };
  OpenRequest request{.options = table.spec.options,
                      .masked = masked_fields(table, all, planning),
                      .any_mask = !planning.masks.empty() || std::ranges::any_of(all, has_masks),
                      .every_column = planning.every_column || std::ranges::any_of(table.spec.checks, is_about_columns),
                      .resources = planning.resources,
                      .sessions = planning.sessions.get()};

  request.every_column |= is_queried(table, all) || !tables_matched_with(table, all).empty();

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
