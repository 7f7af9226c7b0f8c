#include "judge/exposure.h"

#include <algorithm>
#include <set>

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
    if (lookup != nullptr && !lookup->must_exist) add_columns(lookup->other_keys, counterparts);
  }
  exposure.columns.assign(own.begin(), own.end());
  exposure.counterparts.assign(counterparts.begin(), counterparts.end());
}

/// The names of its columns may then be a row of data.
bool has_no_expected_column(const PlannedTable& table) {
  return std::ranges::all_of(table.checks, [](const PlannedCheck& check) { return check.columns.empty(); });
}

std::string error_without_cells(const PlannedTable& table, const PlannedCheck& planned, const std::string& error) {
  const Check& check = *planned.check;
  if (!planned.absent_field.empty() && has_no_expected_column(table))
    return format("{}{}: no column is named {}", check.place, check.name, quote(planned.absent_field));
  const bool is_from_reading = planned.error.empty();
  return is_from_reading ? without_quotations(error) : error;
}

void add_quotation(std::vector<Exposure::Quotation>& all, const std::string& text, std::string instead) {
  if (!text.empty() && text != instead) all.push_back({text, std::move(instead)});
}

}  // namespace

std::string without_quotations(std::string error) {
  // An apostrophe opens nothing.
  const size_t single = error.find(" '");
  const size_t first = std::min(error.find('"'), single == std::string::npos ? single : single + 1);
  if (first == std::string::npos) return error;
  // A value may itself hold quotes, and one that is cut short has none at its end.
  const size_t last = error.find_last_of("\"'");
  return error.replace(first, last > first ? last - first + 1 : std::string::npos, "\"…\"");
}

Exposure exposure_of(const PlannedTable& table, const PlannedCheck& planned, const Verdict& verdict,
                     const Evidence& evidence) {
  const Check& check = *planned.check;
  Exposure exposure{.message_field = check.message_field, .figure_is_of_values = verdict.figures.is_of_values};
  add_columns_read(check, exposure);
  if (!planned.error.empty() && table.data) {
    // What names no column may be a masked value in the wrong quotes.
    const ColumnIndex columns(table.data->columns());
    std::erase_if(exposure.columns, [&](const std::string& name) { return columns.matching(name).empty(); });
  }
  add_quotation(exposure.of_cells, evidence.reading_note, "");
  add_quotation(exposure.of_cells, verdict.error, error_without_cells(table, planned, verdict.error));
  if (!verdict.finding) return exposure;

  const std::string fails = check.name + " fails";
  if (!check.claim.quoted.empty()) add_quotation(exposure.of_values, check.claim.message, fails);
  if (const auto* rejected = std::get_if<FigureRejected>(&*verdict.finding)) {
    if (!rejected->reason_without_cells.empty())
      add_quotation(exposure.of_cells, rejected->reason, rejected->reason_without_cells);
    const bool lists_values = verdict.figures.extent && verdict.figures.extent->kind == extents::kFaults;
    if (verdict.figures.is_of_values || lists_values)
      add_quotation(exposure.of_values, rejected->reason, fails + ", and a mask hides its figures");
  }
  add_quotation(exposure.of_values, check.filter_text, std::string(kMasked));
  return exposure;
}

}  // namespace sluice
