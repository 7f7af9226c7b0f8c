#include "server/scans/trials.h"

#include <atomic>
#include <map>
#include <mutex>

#include "base/assert.h"
#include "base/fail.h"
#include "result/json.h"
#include "server/http/message.h"
#include "server/scans/columns.h"
#include "server/scans/oversee.h"
#include "server/scans/process.h"
#include "sluice/run.h"

namespace sluice::server {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kMostAtOnce = 2;
constexpr std::chrono::seconds kLifeOfColumns(10);

/// Room for one trial, for as long as it lives.
class Seat {
 public:
  explicit Seat(std::atomic<int>& taken) : taken_(taken) {
    if (++taken_ <= kMostAtOnce) return;
    --taken_;
    throw HttpError(503, format("{} looks at the data are under way already; try again in a moment", kMostAtOnce));
  }
  Seat(const Seat&) = delete;
  Seat& operator=(const Seat&) = delete;
  ~Seat() { --taken_; }

 private:
  std::atomic<int>& taken_;
};

}  // namespace

class Trials::Children {
 public:
  Children(const Workspace& workspace, ScanOptions options) : workspace_(workspace), options_(std::move(options)) {}

  Result dry_run(const std::string& keys, const SuiteState::Table& table) {
    const Answer answer = ask(Task::Kind::DryRun, keys, table);
    if (!answer.error.empty()) return failed_result({.dry_run = true}, answer.error);
    return read_result(answer.texts.at(0));
  }

  std::vector<ColumnOfTable> columns_of(const SuiteState::Table& table) {
    const std::shared_ptr<const SuiteState> state = workspace_.suite();
    {
      const std::scoped_lock lock(mutex_);
      std::erase_if(known_, [&](const auto& entry) {
        return entry.second.state != state || Clock::now() - entry.second.found_at > kLifeOfColumns;
      });
      if (known_.contains(table.name)) return known_.at(table.name).columns;
    }
    const Answer answer = ask(Task::Kind::ListColumns, "", table);
    if (!answer.error.empty()) throw HttpError(409, answer.error);
    const std::scoped_lock lock(mutex_);
    return (known_[table.name] = {state, Clock::now(), columns_in(answer.texts)}).columns;
  }

  void stop() { is_stopping_ = true; }

 private:
  struct KnownColumns {
    std::shared_ptr<const SuiteState> state;
    Clock::time_point found_at;
    std::vector<ColumnOfTable> columns;
  };

  Answer ask(Task::Kind kind, const std::string& keys, const SuiteState::Table& table) {
    const Seat seat(under_way_);
    const Task task{
        .kind = kind, .served = workspace_.options(), .scans = options_, .table = key_of_table(table), .yaml = keys};
    Ending ending = oversee(task, {program_, time_limit_, [this] { return is_stopping_.load(); }});
    switch (ending.kind) {
      case Ending::Kind::Answered:
        return std::move(ending.answer);
      case Ending::Kind::Stopped:
        throw HttpError(503, "the service is stopping");
      case Ending::Kind::TimedOut:
        throw HttpError(
            503, format("the look at the data took more than {}, and was stopped; SLUICE_TRIAL_LIMIT sets that time",
                        time_limit_.text));
      case Ending::Kind::Died:
        throw HttpError(503, "the look at the data failed: its process " + ending.death);
    }
    unreachable();
  }

  const Workspace& workspace_;
  const ScanOptions options_;
  const std::string program_ = own_program();
  const TimeSpan time_limit_ = TimeSpan::from_variable("SLUICE_TRIAL_LIMIT", "60s");
  std::atomic<int> under_way_ = 0;
  std::atomic<bool> is_stopping_ = false;

  std::mutex mutex_;
  /// By table.
  std::map<std::string, KnownColumns> known_;
};

Trials::Trials(const Workspace& workspace, ScanOptions options)
    : children_(std::make_unique<Children>(workspace, std::move(options))) {}

Trials::~Trials() = default;

Result Trials::dry_run(const std::string& keys, const SuiteState::Table& table) {
  return children_->dry_run(keys, table);
}

std::vector<ColumnOfTable> Trials::columns_of(const SuiteState::Table& table) { return children_->columns_of(table); }

void Trials::stop() { children_->stop(); }

}  // namespace sluice::server
