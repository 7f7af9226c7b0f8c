#include "cli/history_command.h"

#include <unistd.h>

#include "base/fail.h"
#include "base/list_of.h"
#include "cli/console.h"
#include "cli/formats.h"
#include "cli/option_flags.h"
#include "report/escape.h"

namespace sluice {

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
  print(render(result, chosen, terminal_of(STDOUT_FILENO)));
  for (const std::string& warning : result.warnings) print_problem("warning", warning);
}

}  // namespace sluice
