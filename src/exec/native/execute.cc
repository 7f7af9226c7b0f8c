#include "measure/execute.h"

#include <algorithm>
#include <set>

#include "base/memory.h"
#include "exec/native/job.h"
#include "exec/native/list_guard.h"
#include "expr/cell_rules.h"
#include "sluice/error.h"

namespace sluice {
namespace {

/// A job's part in the scan of one table.
struct Duty {
  Job* job;
  Metric* out;
  std::vector<ExprPtr> expressions;
  bool is_other;
};

ScanRequest request_for(const std::vector<Duty>& duties, const Resources& resources) {
  std::map<size_t, bool> needs_values;
  const auto note = [&](const Expr& arg, bool only_presence) {
    if (arg.op == Op::Column) needs_values[arg.column] |= !only_presence || arg.cell_rules != nullptr;
  };
  for (const Duty& duty : duties) {
    for (const ExprPtr& root : duty.expressions) {
      note(*root, false);
      walk(root, [&](const Expr& node) {
        for (const ExprPtr& arg : node.args) note(*arg, node.op == Op::IsMissing || node.op == Op::IsEmpty);
      });
    }
  }
  ScanRequest request{.resources = resources};
  for (const auto& [column, needed] : needs_values) {
    request.columns.push_back(column);
    request.needs_values.push_back(needed);
  }
  return request;
}

void collect_null_words(const Duty& duty, std::vector<Rows>& workers) {
  std::set<const Expr*> columns;
  for (const ExprPtr& root : duty.expressions) {
    walk(root, [&](const Expr& node) {
      if (node.cell_rules && node.cell_rules->notes_words) columns.insert(&node);
    });
  }
  for (const Expr* column : columns) {
    std::map<std::string, uint64_t> totals;
    for (Rows& rows : workers) {
      const std::vector<uint64_t>& counts = rows.evaluator.word_counts(*column);
      for (size_t word = 0; word < counts.size(); ++word) {
        if (counts[word] > 0) totals[column->cell_rules->words[word]] += counts[word];
      }
    }
    // One check may read a column in two ways, and then meets each cell twice.
    for (const auto& [word, total] : totals) {
      uint64_t& noted = duty.out->null_words[{column->text, word}];
      noted = std::max(noted, total);
    }
  }
}

uint64_t scan_table(const Plan::Input& input, const std::vector<Duty>& duties, const Resources& resources) {
  std::vector<Rows> workers(resources.threads);
  std::vector<Buffer<uint8_t>> exclusions(workers.size());
  const uint64_t scanned = input.table->scan(
      request_for(duties, resources), input.name, [&](unsigned worker, size_t part, const Batch& batch) {
        Rows& rows = workers[worker];
        rows.worker = worker;
        rows.first = row_id(part, batch.first_row);
        rows.size = batch.size;
        rows.columns = batch.columns.data();
        rows.malformed = batch.malformed;
        const bool excludes = input.excluded != nullptr &&
                              input.excluded->mark(rows.first, rows.size, exclusions[worker].room(rows.size));
        rows.excluded = excludes ? exclusions[worker].data() : nullptr;
        rows.evaluator.start(batch.columns.data(), batch.size);
        for (const Duty& duty : duties) duty.is_other ? duty.job->take_other(rows) : duty.job->take(rows);
      });
  for (const Duty& duty : duties) collect_null_words(duty, workers);
  return scanned - (input.excluded != nullptr ? input.excluded->size() : 0);
}

/// What one thread needs for one set of keys: room for enough of them to be worth spilling, and its tables and buffers.
constexpr uint64_t kLeastKeyQuota = 512 << 10;
constexpr uint64_t kKeyStoreOverhead = 384 << 10;

uint64_t key_stores_of(const Measure& measure) {
  return (measure.keys().empty() ? 0 : 1) + (measure.is<Lookup>() ? 1 : 0);
}

class Execution {
 public:
  Execution(const Plan& plan, const Resources& resources)
      : plan_(plan), resources_(resources), done_(plan.measures.size()), jobs_(plan.measures.size()) {
    out_.tables.resize(plan.tables.size());
    out_.measures.resize(plan.measures.size());
  }

  ScanMetrics run() {
    for (size_t table = 0; table < plan_.tables.size(); ++table) ask_database(table);
    while (std::ranges::find(done_, false) != done_.end()) run_round();
    return std::move(out_);
  }

 private:
  [[nodiscard]] Remote* remote_of(size_t table) const {
    const Table* data = plan_.tables[table].table;
    return data != nullptr ? data->parts()[0].source->remote() : nullptr;
  }

  void ask_database(size_t table) {
    if (remote_of(table) == nullptr) return;
    try {
      for (const size_t measure : remote_of(table)->measure(plan_, table, out_, resources_)) done_[measure] = true;
    } catch (const Error& error) {
      out_.tables[table].error = error.what();
      fail_measures_of(table, error.what());
    }
  }

  void fail_measures_of(size_t table, const std::string& error) {
    for (size_t i = 0; i < plan_.measures.size(); ++i) {
      const Measure& measure = plan_.measures[i];
      if (done_[i] || !measure.reads(table)) continue;
      out_.measures[i].error = error;
      done_[i] = true;
      jobs_[i].reset();
    }
  }

  /// Takes the measures that are left, but for those whose keys must wait for memory.
  void run_round() {
    const uint64_t key_budget = resources_.memory_limit / 4 * 3;
    const uint64_t most_stores = std::max<uint64_t>(key_budget / (kLeastKeyQuota + kKeyStoreOverhead), 32);
    chosen_.clear();
    uint64_t stores = 0;
    for (size_t i = 0; i < plan_.measures.size(); ++i) {
      const uint64_t needed = key_stores_of(plan_.measures[i]);
      if (done_[i] || stores + needed > most_stores) continue;
      chosen_.push_back(i);
      stores += needed;
    }
    const unsigned workers = choose_threads(threads_within(most_stores, stores, resources_.threads));
    const uint64_t share = key_budget / workers / std::max<uint64_t>(stores, 1);
    const uint64_t quota = share - std::min(kKeyStoreOverhead, share / 2);
    create_jobs({resources_, workers, plan_.keeps_all_rows ? KeptRows::kAll : plan_.examples, quota});
    visited_.clear();
    scanned_.clear();
    for (size_t table = 0; table < plan_.tables.size(); ++table) visit(table);
  }

  /// Gives each table's scan `most` threads or fewer. Returns the largest number.
  unsigned choose_threads(unsigned most) {
    Resources resources = resources_;
    resources.threads = most;
    threads_by_table_.assign(plan_.tables.size(), 1);
    for (size_t table = 0; table < plan_.tables.size(); ++table) {
      const std::vector<Duty> duties = duties_in(table);
      if (!duties.empty())
        threads_by_table_[table] = plan_.tables[table].table->workers(request_for(duties, resources));
    }
    return std::ranges::max(threads_by_table_);
  }

  std::vector<Duty> duties_in(size_t table) {
    std::vector<Duty> duties;
    for (const size_t i : chosen_) {
      const Measure& measure = plan_.measures[i];
      if (done_[i]) continue;
      if (measure.table == table) duties.push_back({jobs_[i].get(), &out_.measures[i], measure.expressions(), false});
      if (measure.table_looked_in() == table)
        duties.push_back({jobs_[i].get(), &out_.measures[i], measure.as<Lookup>()->other_keys, true});
    }
    return duties;
  }

  void create_jobs(const JobSetting& setting) {
    for (const size_t i : chosen_) {
      const Measure& measure = plan_.measures[i];
      out_.measures[i].failed_rows = KeptRows(setting.rows_kept);
      const auto make_job = [&](const auto& kind) { return job_for(kind, measure.filter, setting); };
      jobs_[i] = guard_against_lists(std::visit(make_job, measure.kind), measure);
    }
  }

  /// The tables that it looks in go first, so that its own keys may not have to be kept.
  void visit(size_t table) {
    if (!visited_.insert(table).second) return;
    for (size_t i = 0; i < plan_.measures.size(); ++i) {
      const Measure& measure = plan_.measures[i];
      if (measure.table != table || !measure.is<Lookup>()) continue;
      visit(*measure.table_looked_in());
      if (jobs_[i] && scanned_.contains(*measure.table_looked_in())) jobs_[i]->other_is_complete();
    }
    scan(table);
    scanned_.insert(table);
    finish_jobs();
  }

  void scan(size_t table) {
    const std::vector<Duty> duties = duties_in(table);
    if (duties.empty()) return;
    Resources resources = resources_;
    resources.threads = threads_by_table_[table];
    try {
      out_.tables[table].rows = scan_table(plan_.tables[table], duties, resources);
    } catch (const Error& error) {
      // A table that will not give up its rows has still answered for itself.
      if (remote_of(table) == nullptr || remote_of(table)->streams()) out_.tables[table].error = error.what();
      fail_measures_of(table, error.what());
    }
  }

  void finish_jobs() {
    for (size_t i = 0; i < plan_.measures.size(); ++i) {
      const Measure& measure = plan_.measures[i];
      const bool awaits_other = measure.is<Lookup>() && !scanned_.contains(*measure.table_looked_in());
      if (!jobs_[i] || !scanned_.contains(measure.table) || awaits_other) continue;
      try {
        jobs_[i]->finish(out_.measures[i]);
      } catch (const Error& error) {
        out_.measures[i].error = error.what();
      }
      done_[i] = true;
      jobs_[i].reset();
    }
    return_freed_memory(resources_);
  }

  const Plan& plan_;
  const Resources& resources_;
  ScanMetrics out_;
  // Of the current round.
  std::vector<size_t> chosen_;
  std::vector<unsigned> threads_by_table_;
  std::set<size_t> visited_;
  std::set<size_t> scanned_;

  std::vector<bool> done_;
  std::vector<std::unique_ptr<Job>> jobs_;
};

}  // namespace

ScanMetrics execute(const Plan& plan, const Resources& resources) { return Execution(plan, resources).run(); }

}  // namespace sluice
