#include "judge/judge.h"

#include <algorithm>
#include <unordered_map>

#include "judge/null_words.h"
#include "judge/second_scan.h"

namespace sluice {
namespace {

bool within_tolerance(const Check& check, const Metric& measured) {
  if (check.coverage)
    return check.coverage->compare(Value::integer(measured.asserted - measured.failed),
                                   Value::integer(measured.asserted)) >= 0;
  return measured.failed <= check.max_failed_rows.value_or(0);
}

void judge_rows(const PlannedTable& table, const PlannedCheck& planned, Verdict& verdict) {
  const Check& check = *planned.check;
  const Metric& measured = *verdict.measured[0];
  CheckResult& result = verdict.result;
  result.asserted_rows = measured.asserted;
  result.failed_rows = measured.failed;
  if (check.claim.report) {
    check.claim.report(measured,
                       planned.columns.empty() ? Kind::Missing : table.data->columns()[planned.columns[0]].type.kind,
                       result);
  } else {
    result.counts.emplace_back("missing_rows", measured.missing);
  }
  if (measured.asserted == 0) result.status = Status::NoRows;
  if (within_tolerance(check, measured)) return;
  result.message = format("{} in {} of {} asserted records{}{}", check.claim.message, measured.failed,
                          measured.asserted, check.claim.message_end, filter_suffix(check));
}

void judge_table(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& planned,
                 const SecondScan& second, Verdict& verdict) {
  const Check& check = *planned.check;
  CheckResult& result = verdict.result;
  std::vector<const Metric*> all = verdict.measured;
  std::ranges::copy(second.further(planned), std::back_inserter(all));
  const Judgement judgement = check.claim.judge(facts_for(suite, table, planned, std::move(all)));
  verdict.absent_fields = judgement.absent_fields;
  if (!judgement.note.empty()) result.notes.push_back(judgement.note);
  result.observed = planned.masked && judgement.observed.reveals_values()
                        ? Cell{Cell::Kind::Masked, std::string(kMasked)}
                        : to_cell(judgement.observed.value);
  verdict.count = judgement.observed.as_count();
  if (!judgement.holds) result.message = judgement.failure;
  // A figure that leaves out what could not be read would be a false pass.
  for (size_t i = 0; i < verdict.measured.size(); ++i) {
    const Metric& measured = *verdict.measured[i];
    if (measured.unreadable == 0) continue;
    const size_t owner = suite.plan.measures[planned.measures[i]].table;
    result.message = format("a value of {} cannot be read in {} of {} asserted records", suite.tables[owner].spec.name,
                            measured.unreadable, measured.asserted);
    break;
  }
  if (!result.message.empty()) result.message += filter_suffix(check);
  const bool counts_rows = suite.plan.measures[planned.measures[0]].counts_rows_only();
  if (verdict.measured[0]->asserted == 0 &&
      (check.require_rows.value_or(false) || (!counts_rows && !check.claim.is_about_columns)))
    result.status = Status::NoRows;
  if (judgement.caveat.empty()) return;
  result.status = Status::Warned;
  result.notes.push_back(judgement.caveat);
}

/// Why the check has no verdict, or nothing.
std::string error_of(const PlannedSuite& suite, const PlannedCheck& planned, const ScanMetrics& measurements) {
  if (!planned.error.empty()) return planned.error;
  for (const size_t position : planned.measures) {
    const Metric& measured = measurements.measures[position];
    if (!measured.error.empty()) return measured.error;
    const ScanMetrics::Scanned& scanned = measurements.tables[suite.plan.measures[position].table];
    if (!scanned.error.empty()) return scanned.error;
    if (const std::string problem = contradiction_in(measured, scanned.rows); !problem.empty())
      return format("{}{}: {}", planned.check->place, planned.check->name, problem);
  }
  return "";
}

/// Why a check fails for having selected no rows, or nothing.
std::string emptiness_of(const PlannedCheck& planned, const CheckResult& result, const SecondScan& second) {
  const Check& check = *planned.check;
  if (const uint64_t rows = second.nearly_selected(planned); rows > 0) {
    return format("the filter {} selects no record, but would select {} if case and surrounding space were ignored",
                  check.filter_text, rows);
  }
  const bool lacks_rows =
      result.status == Status::NoRows && check.require_rows.value_or(false) && result.message.empty();
  return lacks_rows ? "no record was asserted" + filter_suffix(check) : "";
}

Status status_of_failure(const Check& check, bool has_rows_at_fault) {
  if (check.on_fail == OnFail::Warn) return Status::Warned;
  return check.on_fail == OnFail::Quarantine && has_rows_at_fault ? Status::Quarantined : Status::Failed;
}

/// `--strict`: whatever a report counts as a warning fails.
void fail_if_warned(const Check& check, bool table_is_empty, CheckResult& result) {
  // An empty table is judged by its `row_count` alone.
  const bool lacks_rows = result.status == Status::NoRows && !table_is_empty && check.require_rows != false;
  if (result.status != Status::Warned && !lacks_rows) return;
  if (result.status == Status::NoRows) {
    result.message = "no record was asserted" + filter_suffix(check);
  } else if (result.success) {
    // A caveat. Its scan does not pass now, so without help there would never be a baseline.
    result.message = result.notes.back();
    result.notes.back() = "`sluice history --accept SCAN` makes a scan the baseline";
  }
  result.notes.emplace_back("this is only a warning, but `--strict` closes the gate on it");
  result.status = Status::Failed;
  result.success = false;
}

Verdict judge_check(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& planned,
                    const ScanMetrics& measurements, const SecondScan& second) {
  const Check& check = *planned.check;
  Verdict verdict{
      {check.name, std::string(check.rule->name), check.claim.fields, check.description, check.filter_text}};
  CheckResult& result = verdict.result;
  for (const size_t measure : planned.measures) verdict.measured.push_back(&measurements.measures[measure]);
  result.error = error_of(suite, planned, measurements);
  if (result.error.empty()) result.error = second.error(planned);
  if (!result.error.empty()) return verdict;

  result.status = Status::Passed;
  result.notes = planned.notes;
  for (size_t i = 0; i < verdict.measured.size(); ++i) {
    const Measure& measure = suite.plan.measures[planned.measures[i]];
    const Masks& other = suite.tables[measure.table_looked_in().value_or(measure.table)].masks;
    note_null_words(*verdict.measured[i], suite.tables[measure.table].masks, other, result.notes);
  }
  if (check.rule->scope == Rule::Scope::Table) {
    judge_table(suite, table, planned, second, verdict);
  } else {
    judge_rows(table, planned, verdict);
  }
  const std::string emptiness = emptiness_of(planned, result, second);
  if (!emptiness.empty()) result.message = emptiness;
  result.success = result.message.empty();
  if (!result.success) result.status = status_of_failure(check, emptiness.empty());
  if (second.nearly_selected(planned) > 0)
    result.notes.emplace_back("if only this exact spelling is meant, write `require_rows: false`");
  const bool table_is_empty = measurements.tables[&table - suite.tables.data()].rows == 0;
  if (check.added && table_is_empty && !result.success)
    result.notes.emplace_back("Sluice adds this check; to allow an empty table, write `row_count: {min: 0}`");
  if (suite.strict) fail_if_warned(check, table_is_empty, result);
  return verdict;
}

/// A check that lacks its column cannot run, but if a `schema` check failed for that column, the data is at fault.
void blame_schema(const PlannedSuite& suite, std::vector<std::vector<Verdict>>& verdicts) {
  std::unordered_map<std::string, std::string> found_absent_by;
  for (const std::vector<Verdict>& of_table : verdicts) {
    for (const Verdict& verdict : of_table) {
      if (verdict.result.status != Status::Failed) continue;
      for (const std::string& field : verdict.absent_fields) found_absent_by.emplace(fold(field), verdict.result.name);
    }
  }
  for (size_t table = 0; table < verdicts.size() && !found_absent_by.empty(); ++table) {
    for (size_t i = 0; i < verdicts[table].size(); ++i) {
      const auto schema = found_absent_by.find(fold(suite.tables[table].checks[i].absent_field));
      if (schema != found_absent_by.end()) verdicts[table][i].result.explained_by = schema->second;
    }
  }
}

}  // namespace

std::string filter_suffix(const Check& check) {
  return check.filter ? format(" (applied to records where {})", check.filter_text) : "";
}

std::string contradiction_in(const Metric& measured, uint64_t rows) {
  const bool possible = measured.unreadable <= measured.failed && measured.failed <= measured.asserted &&
                        measured.asserted <= rows && measured.missing <= rows - measured.asserted;
  if (possible) return "";
  return format(
      "its counts contradict each other ({} failed, {} asserted and {} missing, of {}), so the data changed while it "
      "was being measured, or Sluice has a fault",
      measured.failed, measured.asserted, measured.missing, counted(rows, "row"));
}

std::vector<std::vector<Verdict>> judge(const PlannedSuite& suite, const Plan& plan, const ScanMetrics& measurements,
                                        const Resources& resources) {
  const SecondScan second(suite, plan, measurements, resources);
  std::vector<std::vector<Verdict>> verdicts;
  for (const PlannedTable& table : suite.tables) {
    std::vector<Verdict>& of_table = verdicts.emplace_back();
    for (const PlannedCheck& check : table.checks)
      of_table.push_back(judge_check(suite, table, check, measurements, second));
  }
  blame_schema(suite, verdicts);
  return verdicts;
}

}  // namespace sluice
