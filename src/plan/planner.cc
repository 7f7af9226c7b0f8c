#include "plan/planner.h"

#include <algorithm>
#include <unordered_set>

#include "connect/open.h"
#include "connect/passwords.h"
#include "plan/masked_literals.h"
#include "table/names.h"

namespace sluice {
namespace {

/// Names in the order in which they were first added.
class NameList {
 public:
  explicit NameList(std::vector<std::string>& names) : names_(names) {}

  void add(const std::string& name) {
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

void require_matches(const std::vector<Column>& columns, const std::vector<std::string>& masks) {
  const ColumnIndex index(columns);
  for (const std::string& mask : masks) {
    // The columns are not listed: a mask that matches nothing may mean that their names are a row of data.
    if (index.matching(mask).empty())
      fail("the mask {} matches no column{}", quote(mask), offer_near_column(columns, mask));
  }
}

/// The table's own, the run's, and each key of a `not_exists_in` whose counterpart is masked, since the key of a row
/// that fails is then a masked value.
std::vector<std::string> masked_fields(const PlannedTable& table, const std::vector<PlannedTable>& all,
                                       const Planning& planning) {
  std::vector<std::string> masked = table.spec.masked;
  masked.insert(masked.end(), planning.masks.begin(), planning.masks.end());
  for (const Check& check : table.spec.checks) {
    for (const Measure& measure : check.claim.measures) {
      const auto* lookup = measure.as<Lookup>();
      if (lookup == nullptr || lookup->must_exist) continue;
      const auto other =
          std::ranges::find(all, lookup->other_table_name, [](const PlannedTable& each) { return each.spec.name; });
      for (size_t i = 0; i < lookup->keys.size(); ++i) {
        const std::string& theirs = lookup->other_keys[i]->text;
        if (Masks(other->spec.masked).touches(theirs) || Masks(planning.masks).touches(theirs))
          masked.push_back(lookup->keys[i]->text);
      }
    }
  }
  return masked;
}

/// The table's options, less those for a column that is not there although a `schema` check asks for it. That check
/// then fails and says so, which it could not if the table were an error.
ReadOptions options_for_binding(const TableSpec& spec, const std::vector<Column>& columns) {
  ReadOptions options = spec.options;
  if (options.types.empty() && options.null_values_by_field.empty()) return options;
  const ColumnIndex index(columns);
  std::unordered_set<std::string> absent;
  for (const Check& check : spec.checks) {
    if (!check.claim.is_about_columns || check.on_fail != OnFail::Fail) continue;
    for (const std::string& field : check.claim.fields) {
      if (index.matching(field).empty()) absent.insert(fold(field));
    }
  }
  const auto is_absent = [&](const auto& entry) { return absent.contains(fold(entry.first)); };
  std::erase_if(options.types, is_absent);
  std::erase_if(options.null_values_by_field, is_absent);
  return options;
}

void open(PlannedTable& table, const std::vector<PlannedTable>& all, const Planning& planning) {
  const OpenRequest open_request = open_request_for(table, all, planning);
  std::vector<std::string> locations = table.spec.where.locations;
  const bool in_database = !locations.empty() && is_database(table.spec.where, table.spec.options);
  for (std::string& location : locations) {
    if (in_database) location = without_passwords(location);
    location = location == "-" ? "stdin" : shown_location(location, open_request.masked);
  }
  table.source = list_of(locations, 5);
  table.masks = Masks(open_request.masked);
  try {
    auto data = open_table(table.spec, open_request, open_request.masked);
    require_matches(data->columns(), table.spec.masked);
    table.binder =
        std::make_unique<Binder>(data->columns(), options_for_binding(table.spec, data->columns()), planning.now);
    table.data = std::move(data);
  } catch (const Error& error) {
    table.error = error.what();
  }
}

class CheckPlanner {
 public:
  CheckPlanner(PlannedSuite& suite, size_t table) : suite_(suite), own_(table) {
    if (const auto& data = suite.tables[table].data) columns_.emplace(data->columns());
  }

  PlannedCheck plan(Check& check) {
    const MaskedLiterals literals(check, suite_.tables[own_].masks, columns_ ? &*columns_ : nullptr);
    literals.hide_in(check);
    PlannedCheck planned{.check = &check, .has_masked_literals = !literals.empty(), .error = suite_.tables[own_].error};
    if (!planned.error.empty()) return planned;
    const auto give_up = [&](const Error& error) {
      if (planned.error.empty())
        planned.error = format("{}{}: {}", check.place, check.name, literals.hide_in_error(error.what()));
    };
    try {
      for (const Measure& measure : bind(check, planned)) planned.measures.push_back(suite_.plan.add(measure));
      note_message_field(check, planned);
    } catch (const AbsentColumn& absent) {
      planned.absent_field = absent.field;
      give_up(absent);
    } catch (const Error& error) {
      give_up(error);
    }
    return planned;
  }

 private:
  void note_message_field(const Check& check, PlannedCheck& planned) const {
    if (check.message_field.empty()) return;
    const size_t found = columns_->matching(check.message_field).size();
    if (found == 1) return;
    planned.notes.push_back(
        format("`anomaly_message_field` is not used, since {} named {}{}",
               found == 0 ? "no column is" : "several columns are", quote(check.message_field),
               found == 0 ? offer_near_column(suite_.tables[own_].data->columns(), check.message_field) : ""));
  }

  size_t table_named(const std::string& name, PlannedCheck& planned) const {
    const auto found =
        std::ranges::find(suite_.tables, name, [](const PlannedTable& table) { return table.spec.name; });
    if (name.empty() || found->data) return name.empty() ? own_ : found - suite_.tables.begin();
    planned.error = found->error;
    throw Error(planned.error);
  }

  std::vector<Measure> bind(const Check& check, PlannedCheck& planned) {
    PlannedTable& table = suite_.tables[own_];
    const Claim& claim = check.claim;
    std::vector<Measure> measures = claim.measures_for ? claim.measures_for(table.data->columns()) : claim.measures;
    for (size_t i = 0; i < claim.fields.size() && !claim.is_about_columns; ++i)
      planned.columns.push_back(columns_->find(claim.fields[i]));
    for (Measure& measure : measures) {
      const size_t other = table_named(measure.other_table_name(), planned);
      measure.table = measure.table_name.empty() ? own_ : other;
      if (measure.table_name.empty()) measure.filter = check.filter;
      PlannedTable& measured = suite_.tables[measure.table];
      bind_expressions(measure, *measured.binder);
      for (const std::string& name : column_names(measure.value())) planned.masked |= measured.masks.touches(name);
      for (const ExprPtr& fault : claim.faults) planned.faults.push_back(table.binder->bind(fault));
      auto* lookup = std::get_if<Lookup>(&measure.kind);
      if (lookup == nullptr) continue;
      lookup->other_table = other;
      PlannedTable& parent = suite_.tables[other];
      parent.binder->begin_check({});
      for (size_t i = 0; i < lookup->keys.size(); ++i) {
        lookup->other_keys[i] = parent.binder->bind(lookup->other_keys[i]);
        unify_keys(lookup->keys[i], *table.binder, lookup->other_keys[i], *parent.binder);
      }
    }
    return measures;
  }

  PlannedSuite& suite_;
  size_t own_;
  std::optional<ColumnIndex> columns_;
};

}  // namespace

OpenRequest open_request_for(const PlannedTable& table, const std::vector<PlannedTable>& all,
                             const Planning& planning) {
  OpenRequest open_request{.options = table.spec.options,
                           .every_column = planning.every_column,
                           .resources = planning.resources,
                           .connections = planning.connections.get()};
  NameList fields(open_request.fields);
  NameList other_fields(open_request.other_fields);
  for (const PlannedTable& owner : all) {
    for (const Check& check : owner.spec.checks) {
      for (const Measure& measure : check.claim.measures) {
        const bool measures_it = measure.table_name.empty() ? &owner == &table : measure.table_name == table.spec.name;
        if (measures_it) fields.add_columns(measure.expressions());
        const auto* lookup = measure.as<Lookup>();
        if (lookup != nullptr && lookup->other_table_name == table.spec.name) fields.add_columns(lookup->other_keys);
      }
      if (&owner != &table) continue;
      fields.add_columns({check.filter});
      for (const std::string& field : check.claim.fields) fields.add(field);
      other_fields.add(check.message_field);
      open_request.every_column |= check.claim.is_about_columns;
    }
  }
  open_request.masked = masked_fields(table, all, planning);
  open_request.any_mask = !planning.masks.empty() ||
                          std::ranges::any_of(all, [](const PlannedTable& each) { return !each.spec.masked.empty(); });
  for (const std::string& field : open_request.masked) other_fields.add(field);
  for (const auto& entry : open_request.options.types) other_fields.add(entry.first);
  for (const auto& entry : open_request.options.null_values_by_field) other_fields.add(entry.first);
  return open_request;
}

Measure bind_further(const PlannedSuite& suite, size_t table, Measure measure) {
  measure.table = table;
  bind_expressions(measure, *suite.tables[table].binder);
  return measure;
}

void bind_expressions(Measure& measure, Binder& binder) {
  binder.begin_check(measure.expressions());
  const auto bind_filter = [&] { measure.filter = binder.bind_predicate(measure.filter); };
  const auto bind_keys = [&](std::vector<ExprPtr>& keys) {
    for (ExprPtr& key : keys) key = binder.bind(key);
  };
  // The order says which of several errors is reported.
  std::visit(ByKind{[&](Predicate& predicate) {
                      predicate.holds = binder.bind_predicate(predicate.holds);
                      bind_filter();
                      predicate.tally = binder.bind(predicate.tally);
                    },
                    [&](Uniqueness& uniqueness) {
                      bind_filter();
                      uniqueness.order_by = binder.bind(uniqueness.order_by);
                      bind_keys(uniqueness.keys);
                    },
                    [&](Lookup& lookup) {
                      bind_filter();
                      bind_keys(lookup.keys);
                    },
                    [&](Aggregate& aggregate) {
                      aggregate.value = binder.bind(aggregate.value);
                      bind_filter();
                    },
                    [&](WellFormed&) { bind_filter(); }},
             measure.kind);
}

PlannedSuite plan_suite(LoadedSuite suite, const Planning& planning) {
  PlannedSuite planned{.now = planning.now,
                       .max_record_anomalies = suite.max_record_anomalies,
                       .max_source_records = suite.max_source_records,
                       .strict = suite.strict};
  planned.plan.examples = std::max({suite.max_record_anomalies, suite.max_source_records, size_t{1}});
  for (TableSpec& spec : suite.tables) planned.tables.push_back({std::move(spec)});
  std::vector<Column> all_columns;
  for (PlannedTable& table : planned.tables) {
    open(table, planned.tables, planning);
    planned.plan.tables.push_back({table.spec.name, table.data.get()});
    if (table.data && !planning.masks.empty())
      all_columns.insert(all_columns.end(), table.data->columns().begin(), table.data->columns().end());
  }
  if (!all_columns.empty()) require_matches(all_columns, planning.masks);
  for (size_t i = 0; i < planned.tables.size(); ++i) {
    CheckPlanner planner(planned, i);
    for (Check& check : planned.tables[i].spec.checks) planned.tables[i].checks.push_back(planner.plan(check));
  }
  return planned;
}

}  // namespace sluice
