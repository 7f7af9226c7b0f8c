// Shares a plan's measures between the databases and the native executor, and orders the latter's scans.
#include "measure/execute.h"

#include <algorithm>
#include <set>

#include "base/assert.h"
#include "base/memory.h"
#include "exec/native/groups/grouped_job.h"
#include "exec/native/list_guard.h"
#include "exec/native/order/sequence_job.h"
#include "exec/native/scan_tasks.h"
#include "exec/query/run_query.h"
#include "measure/grouping.h"
#include "sluice/error.h"

namespace sluice {
namespace {

/// What one thread needs for one set of keys: room for enough of them to be worth spilling, and its tables and buffers.
constexpr uint64_t kLeastKeyQuota = 512 << 10;
constexpr uint64_t kKeyStoreOverhead = 384 << 10;

uint64_t key_stores_of(const Measure& measure) {
  if (measure.is<Lookup>() || measure.is<Match>()) return 2;
  if (measure.is<Aggregate>() && measure.as<Aggregate>()->statistic->keeps_values) return 1;
  return measure.is<Uniqueness>() || measure.is<Sequence>() ? 1 : 0;
}

/// The measures share it. It is no share of the memory limit, which must not change a result.
size_t room_for_bad_values(const Plan& plan, size_t measure) {
  constexpr size_t kForAll = 50'000;
  constexpr size_t kLeastForOne = 20;
  constexpr size_t kMostForOne = 10'000;
  if (!plan.counts_bad_values.contains(measure)) return 0;
  return std::clamp(kForAll / plan.counts_bad_values.size(), kLeastForOne, kMostForOne);
}

uint64_t key_stores_with_groups(const Measure& measure) {
  if (!measure.grouping || judges_its_own_groups(measure)) return key_stores_of(measure);
  uint64_t stores = kKeyStoresOfGroups * (measure.grouping->other ? 2 : 1);
  for (const Measure* part : measure.grouping->parts(measure)) stores += key_stores_of(*part);
  return stores;
}

/// As many measures as have memory for their keys at once. It scans each of their tables once.
struct Round {
  /// Positions in the plan.
  std::vector<size_t> measures;
  uint64_t key_stores = 0;
  std::vector<unsigned> threads_by_table;
  std::set<size_t> visited_tables;
  std::set<size_t> scanned_tables;
};

class Execution {
 public:
  Execution(const Plan& plan, const Resources& resources)
      : plan_(plan), resources_(resources), done_(plan.measures.size()), jobs_(plan.measures.size()) {
    out_.tables.resize(plan.tables.size());
    out_.measures.resize(plan.measures.size());
  }

  ScanMetrics run() {
    // A query has no part in a scan.
    for (size_t i = 0; i < plan_.measures.size(); ++i) done_[i] = plan_.measures[i].is<Query>();
    for (size_t table = 0; table < plan_.tables.size(); ++table) ask_database(table);
    while (std::ranges::find(done_, false) != done_.end()) run_round();
    for (size_t i = 0; i < plan_.measures.size(); ++i) {
      if (plan_.measures[i].is<Query>()) out_.measures[i] = answer_query(plan_.measures[i]);
    }
    return std::move(out_);
  }

 private:
  /// It asserts the rows of its check's own table.
  [[nodiscard]] Metric answer_query(const Measure& measure) const {
    for (size_t table = 0; table < plan_.tables.size(); ++table) {
      if (measure.reads(table) && !out_.tables[table].error.empty()) return {.error = out_.tables[table].error};
    }
    try {
      Metric metric = run_query(plan_, *measure.as<Query>(), resources_);
      metric.asserted = out_.tables[measure.table].rows;
      return metric;
    } catch (const Error& error) {
      return {.error = error.what()};
    }
  }

  void ask_database(size_t table) {
    const Table* data = plan_.tables[table].table;
    if (data == nullptr || data->remote() == nullptr) return;
    try {
      for (const size_t measure : data->remote()->measure(plan_, table, out_, resources_)) mark_done(measure);
    } catch (const Error& error) {
      out_.tables[table].error = error.what();
      fail_measures_of(table, error.what());
    }
  }

  void mark_done(size_t measure) {
    done_[measure] = true;
    jobs_[measure].reset();
  }

  void fail_measures_of(size_t table, const std::string& error) {
    for (size_t i = 0; i < plan_.measures.size(); ++i) {
      if (done_[i] || !plan_.measures[i].reads(table)) continue;
      out_.measures[i].error = error;
      mark_done(i);
    }
  }

  void run_round() {
    const uint64_t key_budget = resources_.memory_limit / 4 * 3;
    const uint64_t most_stores = std::max<uint64_t>(key_budget / (kLeastKeyQuota + kKeyStoreOverhead), 32);
    round_ = choose_measures(most_stores);
    round_.threads_by_table = choose_threads(threads_within(most_stores, round_.key_stores, resources_.threads));
    const unsigned workers = std::ranges::max(round_.threads_by_table);
    const uint64_t share = key_budget / workers / std::max<uint64_t>(round_.key_stores, 1);
    const JobSetting setting{.resources = resources_,
                             .workers = workers,
                             .rows_kept = plan_.keeps_all_rows ? KeptRows::kAll : plan_.examples,
                             .key_quota = share - std::min(kKeyStoreOverhead, share / 2)};
    make_jobs(setting);
    for (size_t table = 0; table < plan_.tables.size(); ++table) visit(table);
    SLUICE_ASSERT(std::ranges::all_of(round_.measures, [this](size_t i) -> bool { return done_[i]; }));
  }

  void make_jobs(JobSetting setting) {
    std::vector<size_t> grouped_positions;
    std::vector<MeasureToTake> grouped;
    for (const size_t i : round_.measures) {
      const Measure& measure = plan_.measures[i];
      out_.measures[i].failed_rows = KeptRows(setting.rows_kept);
      setting.room_for_values = room_for_bad_values(plan_, i);
      if (judges_its_own_groups(measure)) {
        jobs_[i] = job_that_judges_its_groups(measure, setting);
      } else if (measure.grouping) {
        grouped_positions.push_back(i);
        grouped.push_back({&measure, setting});
      } else {
        jobs_[i] = job_of_kind(measure, setting);
      }
    }
    std::vector<std::unique_ptr<Job>> grouped_jobs = grouped_jobs_for(grouped);
    for (size_t i = 0; i < grouped.size(); ++i) jobs_[grouped_positions[i]] = std::move(grouped_jobs[i]);
    for (const size_t i : round_.measures) jobs_[i] = guard_against_lists(std::move(jobs_[i]), plan_.measures[i]);
  }

  /// Those that are left, but for those whose keys must wait for memory.
  [[nodiscard]] Round choose_measures(uint64_t most_stores) const {
    Round round;
    for (size_t i = 0; i < plan_.measures.size(); ++i) {
      const uint64_t needed = key_stores_with_groups(plan_.measures[i]);
      if (done_[i] || round.key_stores + needed > most_stores) continue;
      round.measures.push_back(i);
      round.key_stores += needed;
    }
    return round;
  }

  /// Gives each table's scan `most` threads or fewer.
  std::vector<unsigned> choose_threads(unsigned most) {
    std::vector<unsigned> threads(plan_.tables.size(), 1);
    for (size_t table = 0; table < plan_.tables.size(); ++table) {
      const std::vector<ScanTask> tasks = tasks_in(table);
      if (!tasks.empty()) threads[table] = plan_.tables[table].table->workers(request_for(tasks, with_threads(most)));
    }
    return threads;
  }

  [[nodiscard]] Resources with_threads(unsigned threads) const {
    Resources resources = resources_;
    resources.threads = threads;
    return resources;
  }

  std::vector<ScanTask> tasks_in(size_t table) {
    std::vector<ScanTask> tasks;
    for (const size_t i : round_.measures) {
      if (done_[i]) continue;
      const Measure& measure = plan_.measures[i];
      if (measure.table == table) tasks.push_back({nullptr, measure.expressions(), jobs_[i].get(), &out_.measures[i]});
      for (const OtherTable* other : measure.others()) {
        if (other->position == table) tasks.push_back({other, other->expressions(), jobs_[i].get(), &out_.measures[i]});
      }
    }
    return tasks;
  }

  /// The tables that it looks in go first, so that its own keys may not have to be kept.
  void visit(size_t table) {
    if (round_.visited_tables.contains(table)) return;
    round_.visited_tables.insert(table);
    for (size_t i = 0; i < plan_.measures.size(); ++i) {
      if (plan_.measures[i].table != table) continue;
      for (const OtherTable* other : plan_.measures[i].others()) {
        visit(other->position);
        // Not so if the tables look in each other.
        const bool other_is_scanned = round_.scanned_tables.contains(other->position);
        if (jobs_[i] && other_is_scanned) jobs_[i]->other_is_complete(*other);
      }
    }
    scan(table);
    round_.scanned_tables.insert(table);
    finish_jobs();
  }

  void scan(size_t table) {
    const std::vector<ScanTask> tasks = tasks_in(table);
    if (tasks.empty()) return;
    const Plan::Input& input = plan_.tables[table];
    try {
      run_scan(input, tasks, with_threads(round_.threads_by_table[table]), out_.tables[table]);
    } catch (const Error& error) {
      // A table that will not give up its rows has still answered for itself.
      if (input.table->residence() != Residence::Engine) out_.tables[table].error = error.what();
      fail_measures_of(table, error.what());
    }
  }

  [[nodiscard]] bool has_all_its_rows(const Measure& measure) const {
    const auto is_scanned = [this](const OtherTable* other) { return round_.scanned_tables.contains(other->position); };
    return round_.scanned_tables.contains(measure.table) && std::ranges::all_of(measure.others(), is_scanned);
  }

  [[nodiscard]] BadValues bad_values_of(size_t measure) const {
    ValueCounts total(room_for_bad_values(plan_, measure));
    jobs_[measure]->add_bad_values_to(total);
    return total.commonest(plan_.measures[measure]);
  }

  void finish_jobs() {
    for (const size_t i : round_.measures) {
      if (done_[i] || !has_all_its_rows(plan_.measures[i])) continue;
      try {
        jobs_[i]->finish(out_.measures[i]);
        if (out_.measures[i].failed > 0) out_.measures[i].bad_values = bad_values_of(i);
      } catch (const Error& error) {
        out_.measures[i].error = error.what();
      }
      mark_done(i);
    }
    return_freed_memory(resources_);
  }

  const Plan& plan_;
  const Resources& resources_;
  ScanMetrics out_;
  Round round_;
  // By position in the plan. A measure has a job from the start of its round until it is done.
  std::vector<bool> done_;
  std::vector<std::unique_ptr<Job>> jobs_;
};

}  // namespace

ScanMetrics execute(const Plan& plan, const Resources& resources) { return Execution(plan, resources).run(); }

}  // namespace sluice
