#include "judge/exposure.h"

#include <algorithm>
#include <set>

#include "judge/plain_error.h"
#include "suite/to_filter.h"
#include "table/names.h"

namespace sluice {
namespace {

void add_columns(const std::vector<ExprPtr>& expressions, std::set<std::string>& names) {
  for (const ExprPtr& expr : expressions) {
    for (std::string& name : column_names(expr)) names.insert(std::move(name));
  }
}

void add_columns_read(const Check& check, Exposure& exposure) {
  if (check.claim.is_about_columns) return;
  std::set<std::string> own;
  std::set<std::string> counterparts;
  if (check.filter) add_columns({check.filter}, own);
  for (const Measure& measure : check.claim.measures) {
    add_columns(measure.expressions(), measure.table_name.empty() ? own : counterparts);
    const auto* lookup = measure.as<Lookup>();
    for (const OtherTable* other : measure.others()) {
      // A row that fails this has a key that the other table lacks.
      const bool keys_stay_hidden = lookup != nullptr && lookup->must_exist && other == &lookup->other;
      add_columns(keys_stay_hidden ? std::vector{other->filter} : other->expressions(), counterparts);
    }
  }
  exposure.columns.assign(own.begin(), own.end());
  exposure.counterparts.assign(counterparts.begin(), counterparts.end());
}

/// A query may make its rows of any column of the tables that it reads.
void add_columns_queried(const PlannedSuite& suite, const Check& check, Exposure& exposure) {
  for (const Measure& measure : check.claim.measures) {
    if (!measure.is<Query>()) continue;
    for (const std::string& name : measure.table_names()) {
      const PlannedTable& table = suite.tables[table_named(suite.tables, name)];
      if (!table.data) continue;
      for (const Column& column : table.data->columns()) {
        if (!column.child) exposure.counterparts.push_back(column.name);
      }
    }
  }
}

void add_quotation(std::vector<Exposure::Quotation>& all, const std::string& text, std::string instead) {
  if (!text.empty() && text != instead) all.push_back({text, std::move(instead)});
}

}  // namespace

Exposure exposure_of(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& planned,
                     const Verdict& verdict, const Evidence& evidence) {
  const Check& check = *planned.check;
  Exposure exposure{.message_field = check.message_field, .figure_is_of_values = verdict.figures.is_of_values};
  add_columns_read(check, exposure);
  add_columns_queried(suite, check, exposure);
  if (!planned.error.empty() && table.data) {
    // What names no column may be a masked value in the wrong quotes.
    const ColumnIndex columns(table.data->columns());
    std::erase_if(exposure.columns, [&](const std::string& name) { return columns.matching(name).empty(); });
  }
  add_quotation(exposure.of_cells, evidence.reading_note, "");
  add_quotation(exposure.of_cells, verdict.error, plain_error(suite, table, planned, verdict.error));
  if (!verdict.finding) return exposure;

  const std::string fails = check.name + " fails";
  if (!check.claim.quoted.empty()) add_quotation(exposure.of_values, check.claim.message, fails);
  if (const auto* rows = std::get_if<RowsFailed>(&*verdict.finding))
    add_quotation(exposure.of_cells, rows->groups_named, rows->groups);
  if (const auto* rejected = std::get_if<FigureRejected>(&*verdict.finding)) {
    if (!rejected->reason_without_cells.empty())
      add_quotation(exposure.of_cells, rejected->reason, rejected->reason_without_cells);
    const bool lists_values = verdict.figures.extent && verdict.figures.extent->kind == extents::kFaults;
    if (verdict.figures.is_of_values || lists_values) {
      // Where both are quoted, the first has given way to the second by the time that a mask is added.
      const std::string& plainest =
          rejected->reason_without_cells.empty() ? rejected->reason : rejected->reason_without_cells;
      add_quotation(exposure.of_values, plainest, fails + ", and a mask hides its figures");
    }
  }
  add_quotation(exposure.of_values, check.filter_text, std::string(kMasked));
  add_quotation(exposure.of_values, to_filter_text(check), std::string(kMasked));
  return exposure;
}

}  // namespace sluice
