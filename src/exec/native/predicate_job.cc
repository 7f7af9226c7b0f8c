#include <cstring>
#include <numeric>
#include <utility>

#include "exec/native/cell_counter.h"
#include "exec/native/job.h"

namespace sluice {
namespace {

class PredicateJob : public Job {
 public:
  PredicateJob(const Predicate& predicate, ExprPtr filter, const JobSetting& setting)
      : predicate_(predicate),
        filter_(std::move(filter)),
        columns_(bad_value_parts({predicate})),
        tallies_(setting.workers, Tally(setting)),
        tallied_(setting.workers),
        counters_(setting.workers) {}

  const uint8_t* take(Rows& rows) override {
    if (predicate_.tally) count_tallied(rows);
    const uint8_t* outcomes = rows.select(rows.evaluator.truths(*predicate_.holds), filter_);
    Tally& tally = tallies_[rows.worker];
    const uint64_t failed_before = tally.failed;
    tally.count(outcomes, rows);
    if (tally.failed > failed_before) {
      for (const Truth outcome : {kFalse, kUndecidable})
        counters_[rows.worker].count(columns_, outcomes, outcome, rows, tally.bad_values);
    }
    return outcomes;
  }

  void finish(Metric& out) override {
    for (const Tally& tally : tallies_) tally.add_to(out);
    out.own = Tallied{std::reduce(tallied_.begin(), tallied_.end())};
  }

  void add_bad_values_to(ValueCounts& total) const override {
    for (const Tally& tally : tallies_) total.merge(tally.bad_values);
  }

 private:
  void count_tallied(Rows& rows) {
    const uint8_t* counted = rows.evaluator.truths(*predicate_.tally);
    if (std::memchr(counted, kTrue, rows.size) != nullptr)
      tallied_[rows.worker] += count_bytes(rows.select(counted, filter_), rows.size, kTrue);
  }

  const Predicate& predicate_;
  ExprPtr filter_;
  std::vector<ExprPtr> columns_;
  // One for each worker.
  std::vector<Tally> tallies_;
  std::vector<uint64_t> tallied_;
  std::vector<CellCounter> counters_;
};

}  // namespace

std::unique_ptr<Job> job_for(const Predicate& predicate, const ExprPtr& filter, const JobSetting& setting) {
  return std::make_unique<PredicateJob>(predicate, filter, setting);
}

}  // namespace sluice
