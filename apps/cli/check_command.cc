#include "cli/check_command.h"

#include <unistd.h>

#include "cli/console.h"
#include "cli/formats.h"
#include "cli/salvage.h"
#include "cli/signals.h"
#include "sluice/run.h"

namespace sluice {
namespace {

void require_format(const std::string& name) { report_format_named(name); }

std::string suite_path_of(const CommandLine& line) {
  const bool uses_default = line.suite.empty() && line.checks.empty() && access("sluice.yaml", F_OK) == 0;
  return uses_default ? "sluice.yaml" : line.suite;
}

/// For a run that has failed anyway, so a file that cannot be read is only a path.
Suite suite_if_readable(const CommandLine& line) {
  try {
    return suite_of(line);
  } catch (const Error&) {
    return {.path = suite_path_of(line)};
  }
}

/// Whether a person reads this format in the same place as standard error, and would see each error twice.
bool is_read_with_errors(Format format) {
  return (format == Format::Text || format == Format::Markdown) && streams_are_joined();
}

/// The caller gives the reason on standard error, and as text there is no more to say.
void print_early_failure(const Result& result, const std::string& format_name) {
  try {
    const Format format = report_format_named(format_name);
    if (format != Format::Text) print(render(result, format));
  } catch (const Error&) {
    return;
  }
}

/// A run that fails as a whole has a result too.
Result run_gate(const CommandLine& line) {
  Suite suite;
  try {
    require_format(line.format);
    suite = suite_of(line);
  } catch (const Error& error) {
    return report_failure(suite_if_readable(line), data_of(line), line.options, error.what());
  }
  try {
    return run_suite(suite, data_of(line), line.options, {.on_commit = hold_signals}).result();
  } catch (const RunFailed& failed) {
    return failed.result();
  } catch (const std::exception& error) {
    return failed_result(line.options, reason_for(error));
  } catch (const Interrupted&) {
    print_early_failure(failed_result(line.options, "interrupted"), line.format);
    throw;
  }
}

/// Returns the exit status.
int print_result(const Result& result, Format format, bool is_unfolded) {
  std::vector<std::string> errors = result.errors();
  bool printed = true;
  try {
    print(report_to_print(result, format, is_unfolded));
  } catch (const std::exception& error) {
    errors.push_back(reason_for(error));
    printed = false;
  }
  for (const std::string& warning : result.warnings) print_problem("warning", warning);
  if (printed && is_read_with_errors(format)) return result.exit_status();
  for (const std::string& error : errors) print_problem("error", error);
  if (printed && result.error.empty()) return result.exit_status();
  // Status 2 with no word of a commit promises that there was none. With no way to speak, the verdict's must stand.
  if (result.written.empty()) return kCouldNotRun;
  const bool commit_is_told = print_problem("note", already_written(result));
  return commit_is_told ? kCouldNotRun : result.exit_status();
}

}  // namespace

Suite suite_of(const CommandLine& line) {
  const std::string path = suite_path_of(line);
  Suite suite = path.empty() ? Suite() : Suite::from_file(path);
  suite.extra_checks = line.checks;
  return suite;
}

std::vector<Data> data_of(const CommandLine& line) {
  if (line.operands.empty()) return {};
  return {Data{.locations = line.operands}};
}

int run_check(const CommandLine& line) {
  const Result result = run_gate(line);
  release_signals(already_written(result));
  int status = kCouldNotRun;
  const bool failed_early = result.tables.empty() && !result.error.empty();
  if (failed_early) {
    print_early_failure(result, line.format);
    print_problem("error", result.error);
  } else {
    status = print_result(result, report_format_named(line.format), line.all);
  }
  obey_signals();
  return status;
}

void report_bad_arguments(const std::vector<std::string>& arguments, const std::string& why) {
  if (arguments.empty() || arguments[0] != "check") return;
  const CommandLine line = salvage(arguments);
  const Suite suite = suite_if_readable(line);
  const Result result = report_failure(suite, data_of(line), line.options, why);
  print_early_failure(result, line.format);
  throw Error(result.error);
}

}  // namespace sluice
