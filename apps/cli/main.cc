#include <unistd.h>

#include "base/limits.h"
#include "base/os/descriptor.h"
#include "cli/check_command.h"
#include "cli/console.h"
#include "cli/history_command.h"
#include "gate/sql_script.h"
#include "import/import.h"
#include "init/init.h"
#include "report/escape.h"
#include "report/manual.h"
#include "sluice/run.h"
#include "store/staged.h"

namespace sluice {
namespace {

void require_new(const std::string& output) {
  if (output.empty()) return;
  const Place place(output);
  if (access(output.c_str(), F_OK) == 0) fail("{} already exists, and is left as it is", output);
  if (access(place.target.parent_path().c_str(), W_OK) != 0) fail_errno("cannot write " + output);
}

void deliver(const std::string& yaml, const std::string& output) {
  if (output.empty()) return print_document(yaml);
  StagedFile file{Place(output)};
  file.out().write(yaml);
  file.seal();
  file.commit_as_new();
  print_aside(format("Wrote {}.\n", printable(output)));
}

int run(CommandLine line) {
  using enum CommandLine::Command;
  line.options.on_progress = on_progress;
  require_new(line.output);
  if (line.command == Check) return run_check(line);
  if (line.command == Print) print(line.text);
  if (line.command == Sql) print_document(sql_script(suite_of(line), data_of(line), line.options, line.dialect));
  if (line.command == History) run_history(line);
  if (line.command == Rules) {
    const Terminal terminal = terminal_of(STDOUT_FILENO);
    print(line.schema             ? suite_json_schema()
          : line.markdown         ? rules_markdown()
          : line.operands.empty() ? list_rules(terminal)
                                  : explain_rule(find_rule(line.operands[0]), terminal));
  }
  if (line.command == Init) {
    const FirstSuite first = first_suite(line.operands, line.options, line.output, terminal_of(STDERR_FILENO));
    print_aside(first.profile);
    deliver(first.yaml, line.output);
  }
  if (line.command != Import) return 0;
  const Imported imported = import_suite(read_small_file(line.operands[0], kMaxSuiteBytes), line.operands[0]);
  deliver(imported.yaml, line.output);
  for (const std::string& omission : imported.omissions) print_problem("not carried over", omission);
  return imported.omissions.empty() ? 0 : 1;
}

CommandLine parse(const std::vector<std::string>& arguments) {
  try {
    return parse_command_line(arguments);
  } catch (const Error& error) {
    report_bad_arguments(arguments, error.what());
    throw;
  }
}

}  // namespace
}  // namespace sluice

int main(int argc, char** argv) {
  sluice::occupy_closed_streams();
  sluice::handle_signals();
  try {
    const sluice::CommandLine line = sluice::parse({argv + 1, argv + argc});
    if (argc > 1) return sluice::run(line);
    sluice::print_aside(line.text);
  } catch (const sluice::Interrupted& interrupted) {
    sluice::print_aside("sluice: interrupted\n");
    sluice::die_by(interrupted.signal);
  } catch (const std::exception& error) {
    sluice::print_problem("error", sluice::reason_for(error));
  }
  return sluice::kCouldNotRun;
}
