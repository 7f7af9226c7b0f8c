#include "server/scans/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "gate/failure.h"
#include "gate/gate.h"
#include "gate/provenance.h"
#include "gate/record.h"
#include "result/json.h"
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

/// Why a scan's job has failed, or nothing.
std::string error_of_scan(const Result& result) {
  std::vector<std::string> reasons;
  if (!result.error.empty()) reasons.push_back(result.error);
  for (const std::string& warning : result.warnings) {
    if (warning.starts_with(kNotRecorded)) reasons.push_back(warning);
  }
  if (reasons.empty()) return "";
  return join(reasons, "; ") + (result.written.empty() ? "" : ". " + already_written(result));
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
        const Result result = run(terms_of_job());
        return {error_of_scan(result), result.warnings};
      }
      case Task::Kind::TellFailure:
        return {.texts = without_secrets({.warnings = record_failure(suite_, options_, terms_of_job(), task_.failure)})
                             .warnings};
      case Task::Kind::DryRun:
        return {.texts = {write_result(run({}), JsonForm::Whole)}};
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

  [[nodiscard]] Result run(ScanTerms terms) const {
    std::optional<ParsedSuite> served;
    if (is_trial()) terms.whole_suite = &served.emplace(suite_);
    const RunRequest request = is_trial() ? RunRequest() : RunRequest{.on_commit = outlive_service};
    try {
      return without_secrets(run_gate(parsed(), {}, options_, request, terms).result);
    } catch (const RunFailed& failed) {
      return without_secrets(failed.result());
    }
  }

  ScanTerms terms_of_job() {
    return {.job = task_.job, .user = task_.user, .publishes = task_.scans.publish, .before_record = [this] {
              ask_to_record();
            }};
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
