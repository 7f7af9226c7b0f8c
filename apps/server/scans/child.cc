#include "server/scans/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "gate/failure.h"
#include "gate/provenance.h"
#include "gate/record.h"
#include "result/json.h"
#include "series/batched_table.h"
#include "series/series.h"
#include "server/past/batched_suite.h"
#include "server/scans/columns.h"
#include "server/scans/task.h"
#include "server/scans/trial_suite.h"

namespace sluice::server {
namespace {

constexpr int kNiceness = 10;

/// The service has hung up, and wants no answer.
struct Dismissed {};

void on_interruption(sighandler_t action) {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, action);
}

/// Makes this process the first to give way, and ties its life to the service's.
void become_child() {
  if (fcntl(kTetherOfChild, F_SETFD, FD_CLOEXEC) != 0) fail("only `sluice serve` starts this command");
  on_interruption(SIG_DFL);
  [[maybe_unused]] const int niceness = nice(kNiceness);
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

void require_service(Tether& tether) {
  tether.receive(std::chrono::milliseconds(0));
  if (tether.has_ended()) throw Dismissed();
}

/// A commit is finished even if the service dies. The next sign of progress then ends the run.
void outlive_service() { prctl(PR_SET_PDEATHSIG, 0); }

bool was_recorded(const Result& scan) {
  return std::ranges::none_of(scan.warnings, [](const std::string& each) { return each.starts_with(kNotRecorded); });
}

/// That of the first scan in a run of batches to have failed as a whole, or nothing.
std::string first_error_among(const std::vector<Result>& scans) {
  const auto has_failed = [](const Result& scan) { return !scan.error.empty(); };
  const auto first = std::ranges::find_if(scans, has_failed);
  if (first == scans.end()) return "";
  const std::string batch = first->scan.batch.empty() ? "" : format("batch {}: ", first->scan.batch);
  const uint64_t others = std::ranges::count_if(scans, has_failed) - 1;
  return batch + first->error + (others == 0 ? "" : format("; {} failed too", grouped(others, "other scan")));
}

/// A trial of a table with batches has one scan, unless no batch is ready.
Result scan_of_trial(Result run) {
  if (!run.is_of_batches) return run;
  if (!run.scans.empty()) return std::move(run.scans.back());
  if (!run.error.empty()) return failed_result({.dry_run = true}, run.error);
  run.notes.insert(run.notes.begin(), "there is no batch to try it on");
  return failed_result({.dry_run = true}, join(run.notes, "; "));
}

/// Why a scan's job has failed, or nothing.
std::string error_of_scan(const Result& result) {
  std::vector<std::string> reasons;
  if (!result.error.empty()) reasons.push_back(result.error);
  if (const std::string error = first_error_among(result.scans); !error.empty()) reasons.push_back(error);
  for (const std::string& warning : result.warnings) {
    if (warning.starts_with(kNotRecorded)) reasons.push_back(warning);
  }
  if (reasons.empty()) return "";
  // Each scan in a run of batches has its own record of what it wrote.
  return join(reasons, "; ") + (result.written.empty() || result.is_of_batches ? "" : ". " + already_written(result));
}

class Child {
 public:
  Child(Tether& tether, Task task) : tether_(tether), task_(std::move(task)), options_(task_.options()) {
    options_.on_progress = [this](const Progress& progress) { report(progress); };
  }

  Answer answer() {
    try {
      return cancellable([this] { return do_task(); });
    } catch (const Error& error) {
      return {without_secrets({.error = error.what()}).error};
    }
  }

 private:
  Answer do_task() {
    suite_ = Suite::from_file(task_.served.suite);
    switch (task_.kind) {
      case Task::Kind::Scan: {
        const Result result = without_secrets_in_scans(run(terms_of_job()));
        return {error_of_scan(result), result.warnings};
      }
      case Task::Kind::TellFailure:
        return {.texts = without_secrets({.warnings = record_failure(suite_, options_, terms_of_job(), task_.failure)})
                             .warnings};
      case Task::Kind::DryRun:
        return {.texts = {write_result(without_secrets(scan_of_trial(run(terms_of_trial()))), JsonForm::Whole)}};
      case Task::Kind::ListColumns:
        return {.texts = find_columns(parsed(), options_)};
    }
    unreachable();
  }

  [[nodiscard]] bool is_trial() const {
    return task_.kind == Task::Kind::DryRun || task_.kind == Task::Kind::ListColumns;
  }

  [[nodiscard]] ParsedSuite parsed() const {
    return is_trial() ? suite_for_trial(suite_, task_.table, task_.yaml) : ParsedSuite(suite_);
  }

  [[nodiscard]] Result without_secrets(Result result) const {
    return without_secrets_of(suite_, options_, std::move(result));
  }

  [[nodiscard]] Result without_secrets_in_scans(Result result) const {
    for (Result& scan : result.scans) {
      if (!scan.error.empty()) scan.error = without_secrets({.error = scan.error}).error;
    }
    return without_secrets(std::move(result));
  }

  /// It may still hold secrets.
  [[nodiscard]] Result run(ScanTerms terms) {
    std::optional<ParsedSuite> served;
    if (is_trial()) terms.whole_suite = &served.emplace(suite_);
    RunRequest request;
    if (!is_trial())
      request = {.on_commit = outlive_service, .on_scan = [this](const Result& scan) { end_scan(scan); }};
    try {
      return run_any(parsed(), {}, options_, request, terms).result;
    } catch (const RunFailed& failed) {
      return failed.result();
    }
  }

  /// Whether a batch may replace its output is no part of a trial.
  [[nodiscard]] ScanTerms terms_of_trial() const {
    const ParsedSuite suite = parsed();
    const auto is_batched = [](const TableEntry& table) { return table.selected && has_batches(table); };
    return {.publishes = std::ranges::none_of(choose_tables(suite.root(), {}, options_).all, is_batched),
            .takes_last_batch = true};
  }

  ScanTerms terms_of_job() {
    return {.job = task_.job,
            .user = task_.user,
            .publishes = task_.scans.publish,
            .before_record = [this] { ask_to_record(); },
            .follows_another = task_.follows_a_scan};
  }

  /// Until the next scan asks to record, the run can be stopped as it could before the first.
  void end_scan(const Result& scan) {
    may_record_ = false;
    on_interruption(SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    Words words = {said::kScanned};
    if (was_recorded(scan)) words.push_back(std::to_string(scan.scan.id));
    tether_.send(words);
    // It may have died during the commit.
    tether_.receive(std::chrono::milliseconds(0));
    if (tether_.has_ended()) throw Cancelled{std::make_exception_ptr(Dismissed())};
  }

  /// The service says either that the scan is cancelled or that it no longer can be.
  void ask_to_record() {
    if (may_record_) return;
    tether_.send({said::kMayRecord});
    if (!tether_.receive()) throw Cancelled{std::make_exception_ptr(Dismissed())};
    may_record_ = true;
    on_interruption(SIG_IGN);
  }

  /// It sends only what is new, so that a scan which waits for ever falls silent. A trial is timed as a whole.
  void report(const Progress& progress) {
    require_service(tether_);
    Words words = {said::kProgress, progress.table, std::to_string(progress.rows)};
    if (is_trial() || words == last_progress_) return;
    tether_.send(words);
    last_progress_ = std::move(words);
  }

  Tether& tether_;
  const Task task_;
  Options options_;
  Suite suite_;
  bool may_record_ = false;
  Words last_progress_;
};

Answer answer_to(const Words& task, Tether& tether) {
  try {
    return Child(tether, task_in(task)).answer();
  } catch (const Error& error) {
    return {error.what()};
  } catch (const std::bad_alloc&) {
    return {std::string(kOutOfMemory)};
  } catch (const std::exception&) {
    return {"an unexpected error stopped the run; `sluice check` tells its cause, which may quote a cell"};
  }
}

}  // namespace

int run_child() {
  become_child();
  Tether tether(kTetherOfChild);
  try {
    const std::optional<Words> task = tether.receive();
    // It may have died before this process was tied to it.
    require_service(tether);
    tether.send(to_words(answer_to(task.value(), tether)));
  } catch (const Dismissed&) {
    return 0;
  }
  return 0;
}

}  // namespace sluice::server
