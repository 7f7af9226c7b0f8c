#include "series/other_batch.h"

#include "table/failed_rows.h"
#include "table/names.h"

namespace sluice {
namespace {

/// An older batch may lack a column that the check does not read.
ReadOptions options_for_columns(ReadOptions options, const std::vector<Column>& columns) {
  const ColumnIndex index(columns);
  const auto is_absent = [&](const auto& entry) { return index.matching(entry.first).empty(); };
  std::erase_if(options.types, is_absent);
  std::erase_if(options.null_values_by_field, is_absent);
  return options;
}

}  // namespace

OtherBatch::OtherBatch(const TableSpec& spec, const Check& check, const PlannedTable& own, const Value& now,
                       const Resources& resources)
    : measure_(check.claim.measures.at(0)) {
  measure_.filter = check.filter;
  const Planning planning{.resources = resources};
  OpenRequest open_request{.options = spec.options,
                           .masked = own.masked_fields,
                           .any_mask = own.hides_malformed,
                           .resources = resources,
                           .sessions = planning.sessions.get()};
  for (const ExprPtr& expr : measure_.expressions())
    std::ranges::copy(column_names(expr), std::back_inserter(open_request.fields));
  // A database's rows are fetched once, with the columns that are known by then.
  open_request.other_fields = open_request.fields;
  table_ = open_table(spec, open_request);
  binder_ = std::make_unique<Binder>(table_->columns(), options_for_columns(spec.options, table_->columns()), now);
  bind_expressions(measure_, *binder_);
}

RowSet OtherBatch::rows_with_its_keys(const PlannedTable& own, const Measure& measure, const Resources& resources) {
  const Uniqueness& own_key = *measure.as<Uniqueness>();
  Lookup lookup{.keys = own_key.keys,
                .other = {.keys = key().keys, .filter = measure_.filter, .position = 1},
                .must_exist = false,
                .nulls = own_key.nulls,
                .keeps_kinds = true};
  for (size_t part = 0; part < lookup.keys.size(); ++part) {
    if (lookup.keys[part]->type.kind != lookup.other.keys[part]->type.kind)
      unify_keys(lookup.keys[part], *own.binder, lookup.other.keys[part], *binder_);
  }
  const auto rows_that_fail = [&](const Lookup& kind) {
    const Plan plan{.tables = {{own.spec.name, own.data.get()}, {own.spec.name, table_.get()}},
                    .measures = {{.kind = kind, .filter = measure.filter}},
                    .keeps_all_rows = true};
    Metric metric = std::move(execute(plan, resources).measures[0]);
    if (!metric.error.empty()) throw Error(metric.error);
    FailedRows rows;
    rows.add("", metric.failed_rows);
    return std::pair(rows.rows(), metric.unreadable);
  };
  const auto [found, unreadable] = rows_that_fail(lookup);
  if (unreadable == 0) return found;
  // A key that cannot be read as the other batch's kind fails either way, and is none of that batch's.
  lookup.must_exist = true;
  const RowSet not_found = rows_that_fail(lookup).first;
  RowSet taken;
  for (RowSet::Cursor row(found); row.row() != RowSet::Cursor::kEnd; row.advance()) {
    if (!not_found.contains(row.row())) taken.add(row.row());
  }
  return taken;
}

}  // namespace sluice
