#include "cli/diff_command.h"

#include <unistd.h>

#include "base/fail.h"
#include "cli/console.h"
#include "cli/formats.h"
#include "sluice/run.h"

namespace sluice {

namespace {

void require_two_tables(const CommandLine& line) {
  if (line.operands.size() != 2)
    fail("diff takes two tables, OLD and NEW, not {}; put a glob in quotes", line.operands.size());
  if (line.operands[0] == "-" && line.operands[1] == "-") fail("only one of the two tables can be standard input");
}

Format format_if_usable(const CommandLine& line) {
  try {
    require_two_tables(line);
    return report_format_named(line.format);
  } catch (const Error& error) {
    refuse_diff(line, error.what());
  }
}

}  // namespace

void refuse_diff(const CommandLine& line, const std::string& why) {
  throw RunFailed(report_failure({}, {{.locations = line.operands}}, line.options, why));
}

int run_diff(const CommandLine& line) {
  const Format format = format_if_usable(line);
  const Diff found =
      diff({.locations = {line.operands[0]}}, {.locations = {line.operands[1]}}, line.diff, line.options);
  print(render(found, format, terminal_of(STDOUT_FILENO)));
  return found.equal ? 0 : 1;
}

}  // namespace sluice
