#include "cli/check_command.h"

#include <unistd.h>

#include "base/fail.h"
#include "cli/console.h"
#include "cli/formats.h"
#include "cli/salvage.h"
#include "cli/signals.h"
#include "report/batches.h"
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

/// The rest of the report is going to fail too, and says so.
void print_if_possible(const std::string& text) {
  try {
    print(text);
  } catch (const Error&) {
    return;
  }
}

/// A line is printed for each scan of a run of batches as it ends, and the run can then be interrupted again.
RunRequest request_of(const CommandLine& line) {
  const auto after_scan = [&line, all = std::make_shared<Result>()](const Result& scan) {
    std::ranges::copy(scan.written, std::back_inserter(all->written));
    if (report_format_named(line.format) == Format::Text)
      print_if_possible(render_scan_line(scan, terminal_of(STDOUT_FILENO)));
    release_signals(scan.written.empty() ? "" : already_written(*all));
  };
  return {.on_commit = hold_signals, .on_scan = after_scan};
}

using Work = std::function<Result(const Suite&)>;

/// A run that fails as a whole has a result too.
Result run_gate(const CommandLine& line, const Work& work) {
  Suite suite;
  try {
    require_format(line.format);
    suite = suite_of(line);
  } catch (const Error& error) {
    return report_failure(suite_if_readable(line), data_of(line), line.options, error.what());
  }
  try {
    return work(suite);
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
    const bool has_printed_lines = result.is_of_batches && format == Format::Text;
    print(has_printed_lines ? render_after_scan_lines(result, terminal_of(STDOUT_FILENO), is_unfolded)
                            : report_to_print(result, format, is_unfolded));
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

/// Returns the exit status.
int run_and_print(const CommandLine& line, const Work& work) {
  const Result result = run_gate(line, work);
  release_signals(already_written(result));
  int status = kCouldNotRun;
  const bool failed_early = result.tables.empty() && result.scans.empty() && !result.error.empty();
  if (failed_early) {
    print_early_failure(result, line.format);
    print_problem("error", result.error);
  } else {
    status = print_result(result, report_format_named(line.format), line.all);
  }
  obey_signals();
  return status;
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
  return run_and_print(line, [&](const Suite& suite) {
    return run_suite(suite, data_of(line), line.options, request_of(line)).result();
  });
}

int run_readmit(CommandLine line) {
  if (line.operands.size() > 2)
    fail("readmit takes a table and one file of corrected rows; see `sluice readmit --help`");
  if (line.operands.size() == 2) {
    line.options.table = line.operands[0];
    line.operands.erase(line.operands.begin());
  }
  return run_and_print(
      line, [&](const Suite& suite) { return readmit(suite, line.operands[0], line.options, request_of(line)); });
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
