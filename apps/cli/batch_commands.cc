#include "cli/batch_commands.h"

#include <unistd.h>

#include "base/fail.h"
#include "cli/console.h"
#include "cli/formats.h"
#include "cli/history_command.h"

namespace sluice {
namespace {

History history_of_table(CommandLine line) {
  if (!line.operands.empty()) {
    line.refuse({"--table"}, "TABLE");
    line.options.table = line.operands[0];
  }
  return history_of(line);
}

}  // namespace

void run_batches(const CommandLine& line) {
  const Format chosen = listing_format_named(line.format);
  print(render(history_of_table(line).batches(), chosen, terminal_of(STDOUT_FILENO)));
}

void run_skip(const CommandLine& line) {
  const Format chosen = listing_format_named(line.format);
  print(render(history_of_table(line).skip(line.options.batch, line.reason), chosen, terminal_of(STDOUT_FILENO)));
}

}  // namespace sluice
