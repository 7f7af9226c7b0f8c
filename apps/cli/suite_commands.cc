#include "cli/suite_commands.h"

#include <unistd.h>

#include "base/fail.h"
#include "base/limits.h"
#include "base/os/descriptor.h"
#include "cli/console.h"
#include "import/import.h"
#include "init/init.h"
#include "report/escape.h"
#include "store/local/staged_file.h"

namespace sluice {
namespace {

void require_new(const std::string& output) {
  if (output.empty()) return;
  const Place place(output);
  if (access(output.c_str(), F_OK) == 0) fail("{} already exists, and is left as it is", output);
  if (access(place.target.parent_path().c_str(), W_OK) != 0) fail_errno("cannot write " + output);
}

void deliver(const std::string& yaml, const std::string& output) {
  if (output.empty()) {
    print_document(yaml);
    return;
  }
  StagedFile file{Place(output)};
  file.out().write(yaml);
  file.seal();
  file.commit_as_new();
  print_aside(format("Wrote {}.\n", printable(output)));
}

}  // namespace

void run_init(const CommandLine& line) {
  require_new(line.output);
  const FirstSuite first = first_suite(line.operands, line.options, line.output, terminal_of(STDERR_FILENO));
  print_aside(first.profile);
  deliver(first.yaml, line.output);
}

int run_import(const CommandLine& line) {
  require_new(line.output);
  const std::string& path = line.operands[0];
  const Imported imported = import_suite(read_small_file(path, kMaxSuiteBytes), path);
  deliver(imported.yaml, line.output);
  for (const std::string& omission : imported.omissions) print_problem("not carried over", omission);
  return imported.omissions.empty() ? 0 : 1;
}

}  // namespace sluice
