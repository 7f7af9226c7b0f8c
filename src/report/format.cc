#include "report/format.h"

#include <algorithm>
#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "base/list_of.h"
#include "base/text.h"
#include "report/background.h"
#include "result/quarantining.h"

namespace sluice {
namespace {

constexpr std::pair<std::string_view, Format> kEndings[] = {{".html", Format::Html},
                                                            {".htm", Format::Html},
                                                            {".json", Format::Json},
                                                            {".xml", Format::Junit},
                                                            {".md", Format::Markdown}};

/// `2 of 5 checks failed`, or `5 checks failed` if all did.
std::string share_of_checks(const Result& result, uint64_t count, std::string_view verb) {
  uint64_t total = 0;
  for (const TableResult& table : result.tables) total += table.checks.size();
  if (count == total) return format("{} {}", counted(total, "check"), verb);
  return format("{} of {} {}", count, counted(total, "check"), verb);
}

std::string failure_of(const Result& result) {
  if (result.dry_run) return "the dry run failed";
  return result.scan.batch.empty() ? "the run failed" : "the scan failed";
}

std::string headline_of(const Result& result) {
  const uint64_t failed = count_checks(result, Status::Failed);
  const uint64_t errors = count_checks(result, Status::Error);
  if (failed > 0 && errors > 0)
    return format("{}, {} could not run", share_of_checks(result, failed, "failed"), errors);
  if (failed > 0) return share_of_checks(result, failed, "failed");
  if (errors > 0) return share_of_checks(result, errors, "could not run");
  return share_of_checks(result, count_checks(result, Status::Passed), "passed");
}

std::string what_it_has_learned(const CheckResult& monitor) {
  const uint64_t seen = monitor.count("learned_from");
  const uint64_t needed = monitor.count("needed");
  if (needed <= seen) return "it has too few figures like this one to judge by";
  return format("it has {} of the {} earlier figures that it needs", seen, needed);
}

std::string what_was_written(const Written& written) {
  switch (written.role) {
    case Written::Role::Published:
      return format("published {} of {} to {}", grouped(written.rows, "row"), written.table, written.path);
    case Written::Role::Quarantine:
      return format("held {} of {} in {}", grouped(written.rows, "row"), written.table, written.path);
    case Written::Role::Readmitted:
      return format("readmitted {} of {} to {}", grouped(written.rows, "row"), written.table, written.path);
    case Written::Role::FailedRows:
      return format("wrote {} to {}", grouped(written.rows, "failed row"), written.path);
  }
  unreachable();
}

}  // namespace

Format report_format(const std::string& path) {
  for (const auto& [ending, format] : kEndings) {
    if (lower(path).ends_with(ending)) return format;
  }
  fail("a report's name must end with .html, .json, .xml or .md");
}

uint64_t count_checks(const Result& result, Status status) {
  uint64_t count = 0;
  for (const TableResult& table : result.tables)
    count += std::ranges::count(table.checks, status, &CheckResult::status);
  return count;
}

std::string summary_of(const Result& result) {
  if (!result.error.empty()) return failure_of(result);
  std::vector<std::string> parts = {headline_of(result)};
  const uint64_t unread =
      std::ranges::count_if(result.tables, [](const TableResult& table) { return !table.error.empty(); });
  const bool tells_of_errors = count_checks(result, Status::Error) > 0;
  if (unread > 0 && !tells_of_errors) parts.push_back(counted(unread, "table") + " could not be read");
  const uint64_t quarantined = count_checks(result, Status::Quarantined);
  if (quarantined > 0)
    parts.push_back(format("{} {}", quarantined, only_would_quarantine(result) ? "would quarantine" : "quarantined"));
  const uint64_t waived = count_checks(result, Status::Waived);
  if (waived > 0) parts.push_back(format("{} waived", waived));
  const uint64_t learning = count_checks(result, Status::Learning);
  if (learning > 0) parts.push_back(format("{} learning", learning));
  const uint64_t warnings = count_checks(result, Status::Warned) + count_checks(result, Status::NoRows);
  if (warnings > 0) parts.push_back(counted(warnings, "warning"));
  const uint64_t open = std::ranges::count(result.tables, std::optional(true), &TableResult::success);
  if (open > 0 && open < result.tables.size())
    parts.push_back(format("gate open for {} of {}", open, counted(result.tables.size(), "table")));
  return join(parts, ", ") + (result.dry_run ? " (dry run)" : "");
}

std::string batch_before_scan(const ScanInfo& scan) {
  return scan.batch.empty() ? "" : format("batch {}, ", scan.batch);
}

std::string hold_of(const TableResult& table) {
  constexpr size_t kMostNamed = 5;
  return table.held_back_by.empty() ? "" : "held back by " + list_of(table.held_back_by, kMostNamed);
}

std::string closure_of(const TableResult& table) {
  if (table.success.value_or(true)) return "";
  if (table.held_back_by.empty()) return "gate closed";
  const uint64_t failed = std::ranges::count(table.checks, Status::Failed, &CheckResult::status);
  const uint64_t errors = std::ranges::count(table.checks, Status::Error, &CheckResult::status);
  std::vector<std::string> faults;
  if (failed > 0) faults.push_back(grouped(failed, "check") + " failed");
  if (errors > 0) faults.push_back(grouped(errors, "check") + " could not run");
  return faults.empty() ? hold_of(table) : format("{}, also {}", join(faults, ", "), hold_of(table));
}

std::string labels_of(const std::string& owner, const std::vector<std::string>& tags) {
  std::vector<std::string> parts;
  if (!owner.empty()) parts.push_back("owner " + owner);
  if (!tags.empty()) parts.push_back(format("{} {}", tags.size() == 1 ? "tag" : "tags", join(tags, ", ")));
  return join(parts, ", ");
}

std::string rows_of(const TableResult& table) {
  if (!table.error.empty()) return table.held_back_by.empty() ? "not read" : "not read, also " + hold_of(table);
  std::string text = grouped(table.rows, "row");
  if (table.published_rows) text += format(", {} published", grouped(*table.published_rows));
  if (table.quarantined_rows.value_or(0) > 0) text += format(", {} quarantined", grouped(*table.quarantined_rows));
  if (const std::string closure = closure_of(table); !closure.empty()) text += ", " + closure;
  return text;
}

std::string outcome_of(const CheckResult& check) {
  if (check.status == Status::Error) return check.error;
  if (!check.message.empty()) return check.message;
  if (check.status == Status::NoRows)
    return check.filter.empty() ? "no record was asserted" : format("no record was asserted where {}", check.filter);
  if (check.status == Status::Learning) return what_it_has_learned(check);
  if (!check.group_by.empty() && !check.asserted_rows) return "holds in " + grouped(check.count("groups"), "group");
  if (check.rule == "matches_table") return grouped(check.count("unchanged"), "row") + " unchanged";
  if (check.figures.size() > 1) return "as expected";
  if (check.observed) return "observed " + plain_cell(*check.observed);
  const uint64_t asserted = check.asserted_rows.value_or(0);
  if (check.failed_rows.value_or(0) == 0) return grouped(asserted) + " asserted";
  return format("{} of {} failed ({}), within the tolerance", grouped(*check.failed_rows), grouped(asserted),
                percentage(*check.failed_rows, asserted));
}

std::string outcome_in(const Result& result, const TableResult& table, const CheckResult& check) {
  if (check.status != Status::Error) return outcome_of(check);
  if (check.error == table.error) return "not run";
  const auto unread = std::ranges::find(result.tables, check.error, &TableResult::error);
  if (unread != result.tables.end()) return format("not run, as {} could not be read", unread->name);
  for (const TableResult& each : result.tables) {
    const auto first = std::ranges::find(each.checks, check.error, &CheckResult::error);
    if (first == each.checks.end()) continue;
    if (&*first == &check) break;
    return format("not run, for the same reason as {}{}", first->name, &each == &table ? "" : " of " + each.name);
  }
  return check.error;
}

std::string error_in(const Result& result, const TableResult& table) {
  const TableResult& first = *std::ranges::find(result.tables, table.error, &TableResult::error);
  return &first == &table ? table.error : format("the same as for {}", first.name);
}

std::string outcome_of(const Written& written) {
  std::string text = what_was_written(written);
  if (!written.moved_to.empty()) return format("{}, and moved {} to {}", text, written.replaced, written.moved_to);
  if (!written.replaced.empty()) return format("{}, replacing {}", text, written.replaced);
  return text;
}

std::vector<std::string> deeds_of(const Result& result) {
  std::vector<std::string> sentences;
  if (result.dry_run) {
    sentences.emplace_back("This was a dry run: no table was written, and no row was set aside");
  } else if (only_would_quarantine(result)) {
    sentences.emplace_back("No table was written, and no row was set aside");
  }
  for (const Written& written : result.written) {
    const std::string text = outcome_of(written);
    sentences.push_back(upper(text.substr(0, 1)) + text.substr(1));
  }
  return sentences;
}

std::string novelty_of(const CheckResult& check, const Result& result) {
  const bool is_first_scan = check.trend.empty() && result.scan.id == 1;
  if (!check.failing_since || is_first_scan) return "";
  return *check.failing_since == result.scan.id ? "new in this scan"
                                                : format("failing since scan #{}", *check.failing_since);
}

std::string bracketed_past_of(const CheckResult& check, const Result& result) {
  std::string text;
  for (const std::string& remark : {novelty_of(check, result), triage_of(check)}) {
    if (!remark.empty()) text += format(" ({})", remark);
  }
  return text;
}

std::string_view label_of(Status status) { return status == Status::NoRows ? "no rows" : to_string(status); }

std::string_view symbol_of(Status status) {
  switch (status) {
    case Status::Passed:
      return "✓";
    case Status::Failed:
      return "✗";
    case Status::Warned:
    case Status::NoRows:
      return "!";
    case Status::Quarantined:
      return "→";
    case Status::Error:
      return "?";
    case Status::Waived:
      return "~";
    case Status::Learning:
      return "…";
  }
  unreachable();
}

std::string plain_cell(const Cell& cell) {
  if (cell.kind == Cell::Kind::Missing) return cell.text.empty() ? "∅" : format("∅ ({})", cell.text);
  const bool unclear = cell.kind == Cell::Kind::Text &&
                       (cell.text.empty() || cell.text == "∅" || trim_unicode(cell.text).size() != cell.text.size());
  return unclear ? "\"" + cell.text + "\"" : cell.text;
}

}  // namespace sluice
