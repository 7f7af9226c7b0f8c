#include "gate/failure.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "gate/aftermath.h"
#include "gate/named_paths.h"
#include "gate/present.h"
#include "gate/record.h"
#include "judge/verdict.h"
#include "report/format.h"
#include "value/time.h"

namespace sluice {
namespace {

std::string text_of(const Result& failure) {
  if (failure.written.empty()) return failure.error;
  return format("{}. {}", failure.error, already_written(failure));
}

bool includes(const std::vector<Written>& committed, Written::Role role, const std::string& table) {
  return std::ranges::any_of(committed,
                             [&](const Written& written) { return written.role == role && written.table == table; });
}

}  // namespace

RunFailed::RunFailed(const Result& result) : Error(text_of(result)), result_(std::make_shared<Result>(result)) {}

Result as_failure(Result result, const std::string& why, const std::vector<Written>& committed) {
  result.success = false;
  result.error = why;
  result.written = committed;
  for (TableResult& table : result.tables) {
    if (!includes(committed, Written::Role::Published, table.name)) {
      table.published_rows.reset();
      if (table.success) table.success = false;
    }
    if (includes(committed, Written::Role::Quarantine, table.name)) continue;
    table.quarantined_rows.reset();
    for (CheckResult& check : table.checks) fail_if_quarantined(check, "the run failed before any row was set aside");
  }
  return result;
}

std::string reason_for(const std::exception& exception) {
  if (dynamic_cast<const std::bad_alloc*>(&exception) != nullptr) return std::string(kOutOfMemory);
  return exception.what();
}

Result failed_result(const Options& options, const std::string& why) {
  return {.scan = scan_starting_at(clock_now(), options), .dry_run = options.dry_run, .error = why};
}

std::string already_written(const Result& result) {
  if (result.written.empty()) return "";
  std::vector<std::string> each;
  for (const Written& written : result.written) each.push_back(outcome_of(written));
  return "The run had already " + join(each, "; ");
}

std::vector<std::string> record_failure(const Suite& suite, const Options& options, const std::string& why) {
  return record_failure(suite, options, ScanTerms(), why);
}

std::vector<std::string> record_failure(const Suite& suite, const Options& options, const ScanTerms& terms,
                                        const std::string& why) {
  try {
    const ParsedSuite parsed(suite);
    RunHistory history(parsed, options, terms, RunContext::from(options), !terms.is_of_service());
    Result result = history.record({}, {}, nullptr, failed_result(options, why));
    cancellable([&] { history.send_alerts(result.warnings); });
    return result.warnings;
  } catch (const Error& error) {
    return {format("this failure is neither recorded nor told: {}", error.what())};
  }
}

Result report_failure(const Suite& suite, const std::vector<Data>& data, const Options& options,
                      const std::string& why) {
  Result result = failed_result(options, why);
  result.error = leave_failure(result, NamedPaths(ParsedSuite(suite), data, options), {}, options);
  return result;
}

}  // namespace sluice
