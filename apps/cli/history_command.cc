#include "cli/history_command.h"

#include <unistd.h>

#include <algorithm>

#include "base/fail.h"
#include "base/list_of.h"
#include "cli/console.h"
#include "cli/formats.h"
#include "cli/option_flags.h"
#include "report/escape.h"

namespace sluice {
namespace {

bool lacks_its_rows(const TableResult& table) {
  const auto has_failed_rows = [](const CheckResult& check) { return !check.success && check.failed_rows > 0U; };
  const auto has_rows = [](const Anomaly& anomaly) { return !anomaly.source_records.empty(); };
  return std::ranges::any_of(table.checks, has_failed_rows) && std::ranges::none_of(table.anomalies, has_rows);
}

}  // namespace

History history_of(const CommandLine& line) {
  const Options& options = line.options;
  return History({.suite = line.suite,
                  .history = options.history,
                  .env = options.env,
                  .table = options.table,
                  .mask = options.mask,
                  .vars = options.vars,
                  .now = options.now});
}

void run_history(const CommandLine& line) {
  const Format chosen = listing_format_named(line.format);
  History history = history_of(line);
  if (line.accept) {
    const std::string tables = list_of(history.accept(*line.accept), 10);
    print(format("Scan #{} is the new baseline of {}.\n", *line.accept, printable(tables)));
    return;
  }
  print(render(history.scans(line.last), chosen, terminal_of(STDOUT_FILENO)));
}

void run_show(const CommandLine& line) {
  const Format chosen = report_format_named(line.format);
  std::optional<int64_t> scan;
  if (!line.operands.empty()) scan = serial_number("SCAN", line.operands[0]);
  const Result result = history_of(line).show(scan);
  print(report_to_print(result, chosen, line.all));
  if (chosen == Format::Text && std::ranges::any_of(result.tables, lacks_its_rows))
    print("The history has no rows of this scan. It keeps them only as long as the suite's `keep_records` says.\n");
  for (const std::string& warning : result.warnings) print_problem("warning", warning);
}

}  // namespace sluice
