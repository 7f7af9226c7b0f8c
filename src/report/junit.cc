// JUnit XML, in the form that Jenkins, GitLab and GitHub's reporters read: a suite for each table, a case for each
// check.
#include <algorithm>
#include <array>

#include "base/fail.h"
#include "report/escape.h"
#include "report/format.h"

namespace sluice {
namespace {

std::string details_of(const Result& result, const TableResult& table, const CheckResult& check) {
  std::string text = markup(outcome_of(check)) + "\n";
  if (const std::string novelty = novelty_of(check, result); !novelty.empty()) text += novelty + "\n";
  for (const std::string& note : check.notes) text += markup("note: " + note) + "\n";
  for (const auto& [record, message] : rows_shown_for(table, check)) {
    std::string line = record->row ? format("{} {} {}:", record->file, record->line ? "line" : "row",
                                            record->line.value_or(*record->row))
                                   : "";
    for (const auto& [name, cell] : record->values)
      line += format(" {}={}", name,
                     RecordGrid::is_at_fault(*record, name) ? "»" + plain_cell(cell) + "«" : plain_cell(cell));
    text += markup(format("{} {}{}", line, record->text.value_or(""), message)) + "\n";
  }
  return text;
}

std::string case_of(const Result& result, const TableResult& table, const CheckResult& check) {
  const std::string start =
      format(R"(    <testcase name="{}" classname="{}" time="0")", markup(check.name), markup(table.name));
  if (check.status == Status::Passed && check.notes.empty()) return start + "/>\n";
  // What leaves the gate open must not fail the build, so a warning is a passing case with output.
  const std::string details = details_of(result, table, check);
  const bool closes = check.status == Status::Failed || check.status == Status::Error;
  const std::string body = closes ? format(R"(<{0} message="{1}" type="{2}">{3}</{0}>)",
                                           check.status == Status::Failed ? "failure" : "error",
                                           markup(outcome_of(check)), check.rule, details)
                                  : format("<system-out>{}: {}</system-out>", to_string(check.status), details);
  return format("{}>\n      {}\n    </testcase>\n", start, body);
}

}  // namespace

std::string render_junit(const Result& result) {
  std::string suites;
  std::array<int64_t, 3> totals{};
  for (const TableResult& table : result.tables) {
    std::vector<CheckResult> checks = table.checks;
    const auto count = [&](Status status) { return std::ranges::count(checks, status, &CheckResult::status); };
    if (!table.error.empty() && count(Status::Error) == 0)
      checks.push_back({.name = "read", .rule = "read", .error = table.error});
    const std::array<int64_t, 3> counts = {std::ssize(checks), count(Status::Failed), count(Status::Error)};
    std::ranges::transform(totals, counts, totals.begin(), std::plus());
    suites += format(
        R"(  <testsuite name="{}" tests="{}" failures="{}" errors="{}" skipped="0" time="{:.3f}" timestamp="{}">)"
        "\n",
        markup(table.name), counts[0], counts[1], counts[2],
        result.scan.seconds / static_cast<double>(result.tables.size()), result.scan.started_at.substr(0, 19));
    for (const CheckResult& check : checks) suites += case_of(result, table, check);
    std::string notes;
    for (const std::string& note : table.notes) notes += markup("note: " + note) + "\n";
    suites += (notes.empty() ? "" : format("    <system-out>{}</system-out>\n", notes)) + "  </testsuite>\n";
  }
  return format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      R"(<testsuites name="sluice" tests="{}" failures="{}" errors="{}" time="{:.3f}">)"
      "\n{}</testsuites>\n",
      totals[0], totals[1], totals[2], result.scan.seconds, suites);
}

}  // namespace sluice
