#include <unistd.h>

#include "api/sql_script.h"
#include "base/assert.h"
#include "cli/anomaly_commands.h"
#include "cli/batch_commands.h"
#include "cli/check_command.h"
#include "cli/console.h"
#include "cli/diff_command.h"
#include "cli/history_command.h"
#include "cli/lint_command.h"
#include "cli/salvage.h"
#include "cli/service_commands.h"
#include "cli/signals.h"
#include "cli/suite_commands.h"
#include "cli/waive_command.h"
#include "report/manual.h"
#include "sluice/run.h"
#include "suite/rules/rule.h"

namespace sluice {
namespace {

std::string rules_text(const CommandLine& line) {
  if (line.schema) return suite_json_schema();
  if (line.markdown) return rules_markdown();
  const Terminal terminal = terminal_of(STDOUT_FILENO);
  if (line.operands.empty()) return list_rules(terminal);
  return explain_rule(find_rule(line.operands[0]), terminal);
}

/// Returns the exit status.
int run(CommandLine line) {
  using Command = CommandLine::Command;
  line.options.on_progress = on_progress;
  switch (line.command) {
    case Command::Check:
      return run_check(line);
    case Command::Diff:
      return run_diff(line);
    case Command::Import:
      return run_import(line);
    case Command::Lint:
      return run_lint(line);
    case Command::Init:
      run_init(line);
      return 0;
    case Command::History:
      run_history(line);
      return 0;
    case Command::Show:
      run_show(line);
      return 0;
    case Command::Anomalies:
      run_anomalies(line);
      return 0;
    case Command::Triage:
      run_triage(line);
      return 0;
    case Command::Waive:
      run_waive(line);
      return 0;
    case Command::Batches:
      run_batches(line);
      return 0;
    case Command::Skip:
      run_skip(line);
      return 0;
    case Command::Readmit:
      return run_readmit(line);
    case Command::Serve:
      run_serve(line);
      return 0;
    case Command::ServeChild:
      return run_serve_child();
    case Command::Token:
      run_token(line);
      return 0;
    case Command::Sql:
      print_document(sql_script(suite_of(line), data_of(line), line.options, line.dialect));
      return 0;
    case Command::Rules:
      print(rules_text(line));
      return 0;
    case Command::Print:
      print(line.text);
      return 0;
  }
  unreachable();
}

CommandLine parse(const std::vector<std::string>& arguments) {
  try {
    return parse_command_line(arguments);
  } catch (const Error& error) {
    if (!arguments.empty() && arguments[0] == "diff") refuse_diff(salvage(arguments), error.what());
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
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    const sluice::CommandLine line = sluice::parse(arguments);
    if (!arguments.empty()) return sluice::run(line);
    // With nothing asked for, the help is an error message.
    sluice::print_aside(line.text);
  } catch (const sluice::Interrupted& interrupted) {
    sluice::print_aside("sluice: interrupted\n");
    sluice::die_by(interrupted.signal);
  } catch (const std::exception& error) {
    sluice::print_problem("error", sluice::reason_for(error));
  }
  return sluice::kCouldNotRun;
}
