#include "gate/present.h"

#include "result/scan_number.h"
#include "value/convert.h"
#include "value/time.h"

namespace sluice {
namespace {

void add_staging(const Staging::OfTable& staged, TableResult& table) {
  table.published_rows = staged.published_rows;
  table.quarantined_rows = staged.quarantined_rows;
  if (staged.note) table.notes.push_back(*staged.note);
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

// A check that Sluice added is listed only if it fails, or has an error that is not its table's.
bool is_listed(const Check& check, Status status, const TableResult& table) {
  if (!check.added || status == Status::Failed || status == Status::Waived) return true;
  return status == Status::Error && table.error.empty();
}

// One that is read only for another's checks is listed only if something is wrong with it.
bool is_listed(const PlannedTable& planned, const TableResult& table) {
  if (planned.spec.selected || !table.error.empty()) return true;
  for (size_t i = 0; i < table.checks.size(); ++i) {
    if (is_listed(*planned.checks[i].check, table.checks[i].status, table)) return true;
  }
  return false;
}

ScanInfo scan_starting_at(const Value& time, const Options& options) {
  const Value whole_second = Value::of(Kind::Timestamp, time.exact - time.exact % kNanosPerSecond);
  return {.id = options.scan_id.value_or(1), .started_at = to_text(whole_second)};
}

Result assemble(const RunReport& report) {
  Result result = report.found ? report.found->result : Result();
  result.scan = report.scan;
  result.dry_run = report.dry_run;
  result.warnings = report.warnings;
  if (!report.staging) return result;
  result.written = report.staging->written;
  for (size_t i = 0; i < result.tables.size(); ++i) add_staging(report.staging->tables[i], result.tables[i]);
  return result;
}

Result present(const PlannedSuite& suite, Result assembled) {
  std::vector<TableResult> tables = std::exchange(assembled.tables, {});
  for (size_t i = 0; i < tables.size(); ++i) {
    if (!is_listed(suite.tables[i], tables[i])) continue;
    keep_listed_checks(suite.tables[i], tables[i]);
    assembled.tables.push_back(std::move(tables[i]));
  }
  name_scan_in_anomalies(assembled);
  return assembled;
}

}  // namespace sluice
