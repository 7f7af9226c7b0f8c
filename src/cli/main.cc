#include <fcntl.h>
#include <unistd.h>

#include <new>

#include "base/descriptor.h"
#include "base/limits.h"
#include "cli/console.h"
#include "cli/history_command.h"
#include "gate/sql_script.h"
#include "import/import.h"
#include "profile/init.h"
#include "report/escape.h"
#include "report/manual.h"

namespace sluice {
namespace {

constexpr int kCouldNotRun = 2;

Suite suite_of(const CommandLine& line) {
  const bool uses_default = line.suite.empty() && line.checks.empty() && access("sluice.yaml", F_OK) == 0;
  Suite suite =
      uses_default || !line.suite.empty() ? Suite::from_file(uses_default ? "sluice.yaml" : line.suite) : Suite();
  suite.extra_checks = line.checks;
  return suite;
}

std::vector<Data> data_of(const CommandLine& line) {
  return line.operands.empty() ? std::vector<Data>() : std::vector<Data>{{"", line.operands}};
}

int run_check(const CommandLine& line) {
  Node format_name = Node::scalar(line.format);
  format_name.key = "--format";
  const auto format = static_cast<Format>(format_name.as_choice({"text", "json", "junit", "markdown", "html"}));
  const Result result = check(suite_of(line), data_of(line), line.options);
  print(render(result, format, terminal_of(STDOUT_FILENO)));
  for (const std::string& warning : result.warnings) print_problem("warning", warning);
  for (const std::string& error : result.errors()) print_problem("error", error);
  return result.exit_status();
}

void require_new(const std::string& output) {
  if (!output.empty() && access(output.c_str(), F_OK) == 0) fail("{} already exists, and is left as it is", output);
}

void deliver(const std::string& yaml, const std::string& output) {
  if (output.empty()) return print(yaml);
  Descriptor(output, O_WRONLY | O_CREAT | O_EXCL, output).write(yaml);
  print_aside(format("Wrote {}.\n", printable(output)));
}

int run(CommandLine line) {
  using enum CommandLine::Command;
  line.options.on_progress = on_progress;
  require_new(line.output);
  if (line.command == Check) return run_check(line);
  if (line.command == Print) print(line.text);
  if (line.command == Sql) print(sql_script(suite_of(line), data_of(line), line.options, line.dialect));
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

}  // namespace
}  // namespace sluice

int main(int argc, char** argv) {
  sluice::handle_signals();
  try {
    const sluice::CommandLine line = sluice::parse_command_line({argv + 1, argv + argc});
    if (argc > 1) return sluice::run(line);
    sluice::print_aside(line.text);
  } catch (const sluice::Interrupted& interrupted) {
    sluice::print_aside("sluice: interrupted\n");
    sluice::die_by(interrupted.signal);
  } catch (const std::bad_alloc&) {
    sluice::print_aside("sluice: error: out of memory; a lower --memory-limit keeps more keys on disk\n");
  } catch (const std::exception& error) {
    sluice::print_problem("error", error.what());
  }
  return sluice::kCouldNotRun;
}
