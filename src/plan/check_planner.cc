#include "plan/check_planner.h"

#include <algorithm>
#include <optional>

#include "base/assert.h"
#include "plan/group_test.h"
#include "plan/list_fields.h"
#include "plan/masked_literals.h"
#include "plan/to_filter_rows.h"
#include "table/names.h"

namespace sluice {
namespace {

class CheckPlanner {
 public:
  CheckPlanner(PlannedSuite& suite, size_t table) : suite_(suite), own_(table), table_(suite.tables[table]) {
    if (table_.data) columns_.emplace(table_.data->columns());
  }

  PlannedCheck plan(Check& check) {
    const MaskedLiterals literals(check, table_.masks, columns_ ? &*columns_ : nullptr);
    literals.hide_in(check);
    const std::optional<ToFilter> to_filter = to_filter_of(check);
    const MaskedLiterals of_other = masked_literals_in(to_filter);
    of_other.hide_in(check);
    PlannedCheck planned{
        .check = &check, .has_masked_literals = !literals.empty() || !of_other.empty(), .error = table_.error};
    if (!planned.error.empty()) return planned;
    const auto worded = [&](const Error& error) {
      return format("{}{}: {}", check.place, check.name, of_other.hide_in_error(literals.hide_in_error(error.what())));
    };
    try {
      for (const Measure& measure : bind(check, planned)) planned.measures.push_back(suite_.plan.add(measure));
      if (to_filter) suite_.plan.add(rows_chosen_by(suite_, *to_filter));
      note_message_field(check, planned);
    } catch (const OtherTableFailed& error) {
      planned.error = error.what();
    } catch (const AbsentColumn& absent) {
      planned.absent_field = absent.field;
      planned.error = worded(absent);
    } catch (const Error& error) {
      planned.error = worded(error);
    }
    return planned;
  }

 private:
  [[nodiscard]] MaskedLiterals masked_literals_in(const std::optional<ToFilter>& to_filter) const {
    if (!to_filter) return {ToFilter(), Masks(), nullptr};
    const PlannedTable& other = suite_.tables[table_named(suite_.tables, to_filter->table)];
    if (!other.data) return {*to_filter, other.masks, nullptr};
    const ColumnIndex columns(other.data->columns());
    return {*to_filter, other.masks, &columns};
  }

  std::vector<Measure> bind(const Check& check, PlannedCheck& planned) {
    const Claim& claim = check.claim;
    const ListFields lists(check, *table_.data, *columns_);
    if (!claim.is_about_columns) {
      for (const std::string& field : claim.fields) planned.columns.push_back(columns_->find(lists.column_of(field)));
    }
    std::vector<Measure> measures = claim.measures_for ? claim.measures_for(table_.data->columns()) : claim.measures;
    for (Measure& measure : measures) {
      if (measure.table_name.empty()) measure.filter = check.filter;
      lists.apply_to(measure);
      measure = bind_measure(suite_, own_, std::move(measure));
      if (has_masked_figures(suite_, measure)) planned.masked = true;
      if (measure.grouping && measure.grouping->purpose == Grouping::Purpose::Test) {
        measure.grouping->test =
            group_test_of(planned, table_.spec.options.locale, present_of(table_.spec, suite_.now));
        measure.grouping->seeks_rows_of_worst = seeks_rows_of_worst(suite_, check, measure);
        // For a second scan, which binds the claim's measure again.
        claim.measures[0].grouping->test = measure.grouping->test;
      }
      for (const ExprPtr& fault : claim.at_fault)
        planned.at_fault.push_back(table_.binder->bind(lists.of_any_element(fault)));
    }
    return measures;
  }

  void note_message_field(const Check& check, PlannedCheck& planned) const {
    const std::string& field = check.message_field;
    if (field.empty()) return;
    const size_t found = columns_->matching(field).size();
    if (found == 1) return;
    const std::string why =
        found == 0 ? format("no column is named {}{}", quote(field), offer_near_column(table_.data->columns(), field))
                   : format("several columns are named {}", quote(field));
    planned.notes.push_back("`anomaly_message_field` is not used, since " + why);
  }

  PlannedSuite& suite_;
  size_t own_;
  const PlannedTable& table_;
  /// Unless the table could not be opened.
  std::optional<ColumnIndex> columns_;
};

}  // namespace

std::vector<PlannedCheck> plan_checks(PlannedSuite& suite, size_t table) {
  CheckPlanner planner(suite, table);
  std::vector<PlannedCheck> planned;
  for (Check& check : suite.tables[table].spec.checks) planned.push_back(planner.plan(check));
  return planned;
}

}  // namespace sluice
