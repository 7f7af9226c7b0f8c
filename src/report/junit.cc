// JUnit XML, in the form that Jenkins, GitLab and GitHub's reporters read: a suite for each table, a case for each
// check.
#include <algorithm>

#include "base/assert.h"
#include "base/fail.h"
#include "report/background.h"
#include "report/escape.h"
#include "report/format.h"
#include "report/records.h"
#include "report/renderers.h"

namespace sluice {
namespace {

std::string place_of(const SourceRecord& record) {
  if (!record.row) return "";
  if (record.line) return format("{} line {}:", record.file, *record.line);
  return format("{} row {}:", record.file, *record.row);
}

std::string line_of(const ShownRow& row) {
  const SourceRecord& record = *row.record;
  const RecordGrid grid({&record});
  std::string line = label_of(record);
  if (!line.empty()) line += record.row ? ", " : ":";
  line += place_of(record);
  for (const auto& [name, cell] : record.values)
    line += format(" {}={}", name, grid.is_at_fault(record, name) ? "»" + plain_cell(cell) + "«" : plain_cell(cell));
  return format("{} {}{}", line, record.text.value_or(""), row.message);
}

std::string details_of(const Result& result, const TableResult& table, const CheckResult& check) {
  std::string text = markup(outcome_of(check)) + "\n";
  if (!check.description.empty()) text += markup(check.description) + "\n";
  if (const std::string novelty = novelty_of(check, result); !novelty.empty()) text += novelty + "\n";
  if (check.triage) text += markup(triage_of(check)) + "\n";
  if (check.waiver) text += markup(waiver_of(check)) + "\n";
  for (const std::string& line : explanation_lines(check)) text += markup(line) + "\n";
  for (const std::string& note : check.notes) text += markup("note: " + note) + "\n";
  for (const ShownRow& row : with_those_beside(rows_shown_for(table, check))) text += markup(line_of(row)) + "\n";
  return text;
}

/// The one element inside a case.
std::string body_of(const CheckResult& check, const std::string& details) {
  const std::string message = markup(outcome_of(check));
  switch (check.status) {
    case Status::Failed:
      return format(R"(<failure message="{}" type="{}">{}</failure>)", message, markup(check.rule), details);
    case Status::Error:
      return format(R"(<error message="{}" type="{}">{}</error>)", message, markup(check.rule), details);
    case Status::NoRows:
    case Status::Learning:
      return format(R"(<skipped message="{}">{}</skipped>)", message, details);
    case Status::Waived:
      return format(R"(<skipped message="{}">{}</skipped>)", markup(waiver_of(check)), details);
    // What leaves the gate open must not fail the build, so a warning is a passing case with output.
    case Status::Passed:
    case Status::Warned:
    case Status::Quarantined:
      return format("<system-out>{}: {}</system-out>", to_string(check.status), details);
  }
  unreachable();
}

std::string case_of(const Result& result, const TableResult& table, const CheckResult& check) {
  const std::string start =
      format(R"(    <testcase name="{}" classname="{}" time="0")", markup(check.name), markup(table.name));
  if (check.status == Status::Passed && check.notes.empty()) return start + "/>\n";
  return format("{}>\n      {}\n    </testcase>\n", start, body_of(check, details_of(result, table, check)));
}

struct Counts {
  int64_t tests = 0;
  int64_t failures = 0;
  int64_t errors = 0;
  int64_t skipped = 0;

  void add(const CheckResult& check) {
    ++tests;
    if (check.status == Status::Failed) ++failures;
    if (check.status == Status::Error) ++errors;
    if (check.status == Status::NoRows || check.status == Status::Waived || check.status == Status::Learning) ++skipped;
  }
};

/// A table's checks, with one to carry its error if none does.
std::vector<CheckResult> cases_of(const TableResult& table) {
  std::vector<CheckResult> checks = table.checks;
  if (!table.error.empty() && std::ranges::count(checks, Status::Error, &CheckResult::status) == 0)
    checks.push_back({.name = "read", .rule = "read", .error = table.error});
  return checks;
}

/// `remarks` are lines of output before the table's notes.
std::string suite_of(const Result& result, const TableResult& table, std::vector<std::string> remarks, Counts& totals) {
  Counts counts;
  std::string cases;
  for (const CheckResult& check : cases_of(table)) {
    counts.add(check);
    totals.add(check);
    cases += case_of(result, table, check);
  }
  for (const std::string& remark : {labels_of(table.owner, table.tags), closure_of(table)}) {
    if (!remark.empty()) remarks.push_back(remark);
  }
  for (const std::string& note : table.notes) remarks.push_back("note: " + note);
  std::string output;
  for (const std::string& remark : remarks) output += markup(remark) + "\n";
  if (!output.empty()) output = format("    <system-out>{}</system-out>\n", output);
  const double seconds = result.scan.seconds / static_cast<double>(std::max<size_t>(result.tables.size(), 1));
  return format(
      R"(  <testsuite name="{}" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}" timestamp="{}">)"
      "\n{}{}  </testsuite>\n",
      markup(table.name), counts.tests, counts.failures, counts.errors, counts.skipped, seconds,
      markup(result.scan.started_at.substr(0, 19)), cases, output);
}

}  // namespace

std::string render_junit(const Result& result) {
  // The format has no place for words about the whole run, so they go with the first suite.
  std::vector<std::string> remarks = deeds_of(result);
  if (const std::string origin = origin_of(result.scan); !origin.empty()) remarks.push_back(origin);
  for (const std::string& warning : result.warnings) remarks.push_back("warning: " + warning);
  std::string suites;
  Counts totals;
  if (!result.error.empty()) {
    const TableResult run{.name = "sluice", .checks = {{.name = "run", .rule = "run", .error = result.error}}};
    suites += suite_of(result, run, remarks, totals);
    remarks.clear();
  }
  for (const TableResult& table : result.tables) {
    suites += suite_of(result, table, remarks, totals);
    remarks.clear();
  }
  return format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      R"(<testsuites name="sluice" tests="{}" failures="{}" errors="{}" time="{:.3f}">)"
      "\n{}</testsuites>\n",
      totals.tests, totals.failures, totals.errors, result.scan.seconds, suites);
}

}  // namespace sluice
