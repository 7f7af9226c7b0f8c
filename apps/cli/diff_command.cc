#include "cli/diff_command.h"

#include <unistd.h>

#include "base/fail.h"
#include "cli/console.h"
#include "cli/formats.h"

namespace sluice {

int run_diff(const CommandLine& line) {
  const Format format = report_format_named(line.format);
  if (line.operands.size() != 2)
    fail("diff takes two tables, OLD and NEW, not {}; put a glob in quotes", line.operands.size());
  if (line.operands[0] == "-" && line.operands[1] == "-") fail("only one of the two tables can be standard input");
  const Diff found =
      diff({.locations = {line.operands[0]}}, {.locations = {line.operands[1]}}, line.diff, line.options);
  print(render(found, format, terminal_of(STDOUT_FILENO)));
  return found.equal ? 0 : 1;
}

}  // namespace sluice
