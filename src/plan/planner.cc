#include "plan/planner.h"

#include <algorithm>
#include <unordered_set>

#include "connect/open.h"
#include "connect/passwords.h"
#include "formats/arrow/lazy_frame.h"
#include "plan/check_planner.h"
#include "plan/explained.h"
#include "plan/plan_suite.h"
#include "plan/whole_rows.h"
#include "table/list_field.h"
#include "table/names.h"

namespace sluice {
namespace {

/// Whether a check names it as a field inside a list, as `items[].sku` names `items.sku`.
bool is_checked_inside_list(const std::string& path, const std::vector<PlannedTable>& tables) {
  const auto names_it = [&](std::string field) {
    if (!parse_list_field(field)) return false;
    replace_all(field, "[]", "");
    return folded_path(field) == folded_path(path);
  };
  const auto has_it = [&](const Check& check) { return std::ranges::any_of(check.claim.fields, names_it); };
  return std::ranges::any_of(tables,
                             [&](const PlannedTable& table) { return std::ranges::any_of(table.spec.checks, has_it); });
}

void require_matches(const std::vector<Column>& columns, const std::vector<std::string>& masks,
                     const std::vector<PlannedTable>& tables) {
  const ColumnIndex index(columns);
  for (const std::string& mask : masks) {
    if (!index.matching(outermost_list_of(mask)).empty() || is_checked_inside_list(mask, tables)) continue;
    // The columns are not listed: a mask that matches nothing may mean that their names are a row of data.
    if (index.matching(mask).empty())
      fail("the mask {} matches no column{}", quote(mask), offer_near_column(columns, mask));
  }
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

/// Where the data is, with nothing secret or masked in it.
std::string shown_source(const TableSpec& spec, const std::vector<std::string>& masked) {
  std::vector<std::string> locations = spec.where.locations;
  const bool in_database = !locations.empty() && is_database(spec.where, spec.options);
  for (std::string& location : locations) {
    if (in_database) location = without_passwords(location);
    location = location == "-" ? "stdin" : shown_location(location, masked);
  }
  return list_of(locations, 5);
}

void open(PlannedTable& table, const std::vector<PlannedTable>& all, const Planning& planning) {
  const OpenRequest open_request = open_request_for(table, all, planning);
  table.source = shown_source(table.spec, open_request.masked);
  table.masks = Masks(open_request.masked);
  if (auto* frame = dynamic_cast<LazyFrame*>(table.spec.source.get()))
    frame->take_labels_as_columns(has_whole_rows_read(table, all));
  try {
    auto data = open_table(table.spec, open_request);
    require_matches(data->columns(), table.spec.masked, all);
    table.binder =
        std::make_unique<Binder>(data->columns(), options_for_binding(table.spec, data->columns()), planning.now);
    table.data = std::move(data);
  } catch (const Error& error) {
    table.error = error.what();
  }
}

}  // namespace

Value present_of(const TableSpec& table, const Value& now) {
  if (!table.batch || !table.batch->named.end) return now;
  const Int128 end = table.options.locale.zone.to_utc(Int128{*table.batch->named.end} * kNanosPerSecond);
  return end < now.exact ? Value::of(Kind::Timestamp, end) : now;
}

size_t table_named(const std::vector<PlannedTable>& tables, const std::string& name) {
  for (size_t position = 0; position < tables.size(); ++position) {
    if (tables[position].spec.name == name) return position;
  }
  fail("the run has no table named {}", quote(name));
}

PlannedSuite plan_suite(LoadedSuite suite, const MasksByTable& masks, const Planning& planning) {
  PlannedSuite planned{.now = planning.now,
                       .max_record_anomalies = suite.max_record_anomalies,
                       .max_source_records = suite.max_source_records,
                       .strict = suite.strict,
                       .gates_each_table = suite.gates_each_table};
  planned.plan.examples = std::max({suite.max_record_anomalies, suite.max_source_records, size_t{1}});
  for (TableSpec& spec : suite.tables) planned.tables.push_back({std::move(spec)});
  for (PlannedTable& table : planned.tables) table.masked_fields = masks.at(table.spec.name);
  std::vector<Column> all_columns;
  for (PlannedTable& table : planned.tables) {
    open(table, planned.tables, planning);
    table.hides_malformed = suite.has_masks || !table.masks.empty();
    planned.plan.tables.push_back({table.spec.name, table.data.get()});
    if (table.data && !planning.masks.empty())
      all_columns.insert(all_columns.end(), table.data->columns().begin(), table.data->columns().end());
  }
  if (!all_columns.empty()) require_matches(all_columns, planning.masks, planned.tables);
  for (size_t i = 0; i < planned.tables.size(); ++i) planned.tables[i].checks = plan_checks(planned, i);
  planned.plan.counts_bad_values = measures_with_values_to_show(planned);
  return planned;
}

}  // namespace sluice
