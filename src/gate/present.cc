#include "gate/present.h"

#include "value/convert.h"
#include "value/time.h"

namespace sluice {
namespace {

/// A check that Sluice added is listed only if it fails, or has an error that is not its table's.
bool is_listed(const Check& check, Status status, const TableResult& table) {
  if (!check.added || status == Status::Failed) return true;
  return status == Status::Error && table.error.empty();
}

/// One that is read only for another's checks is listed only if something is wrong with it.
bool is_listed(const TableSpec& spec, const TableResult& table) {
  return spec.selected || !table.checks.empty() || !table.error.empty();
}

void add_staging(const Staging::OfTable& staged, TableResult& table) {
  table.published_rows = staged.published_rows;
  table.quarantined_rows = staged.quarantined_rows;
  if (staged.dry_run_note) table.notes.push_back(*staged.dry_run_note);
}

void add_past(const std::vector<RecordedScan::OfCheck>& past, TableResult& table) {
  for (size_t i = 0; i < past.size(); ++i) {
    table.checks[i].trend = past[i].trend;
    table.checks[i].failing_since = past[i].failing_since;
  }
}

void keep_listed_checks(const PlannedTable& planned, TableResult& table) {
  std::vector<CheckResult> listed;
  for (size_t i = 0; i < table.checks.size(); ++i) {
    if (is_listed(*planned.checks[i].check, table.checks[i].status, table))
      listed.push_back(std::move(table.checks[i]));
  }
  table.checks = std::move(listed);
}

}  // namespace

ScanInfo scan_starting_at(const Value& time, const Options& options) {
  const Value whole_second = Value::of(Kind::Timestamp, time.exact - time.exact % kNanosPerSecond);
  return {.id = options.scan_id.value_or(1), .started_at = to_text(whole_second)};
}

Result present(const PlannedSuite& suite, const RunReport& report) {
  Result result{.scan = report.scan, .dry_run = report.dry_run};
  if (!report.found) return result;
  result.success = report.found->success;
  result.warnings = report.warnings;
  if (report.staging) result.written = report.staging->written;
  if (report.recorded) result.scan.id = report.recorded->id;

  for (size_t i = 0; i < suite.tables.size(); ++i) {
    TableResult table = report.found->tables[i];
    if (report.staging) add_staging(report.staging->tables[i], table);
    if (report.recorded) add_past(report.recorded->tables[i], table);
    for (Anomaly& anomaly : table.anomalies) anomaly.description += format(" during full scan #{}", result.scan.id);
    keep_listed_checks(suite.tables[i], table);
    if (is_listed(suite.tables[i].spec, table)) result.tables.push_back(std::move(table));
  }
  return result;
}

}  // namespace sluice
