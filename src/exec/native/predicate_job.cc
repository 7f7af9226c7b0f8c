#include <cstring>
#include <numeric>
#include <utility>

#include "exec/native/job.h"

namespace sluice {
namespace {

class PredicateJob : public Job {
 public:
  PredicateJob(const Predicate& predicate, ExprPtr filter, const JobSetting& setting)
      : predicate_(predicate),
        filter_(std::move(filter)),
        tallies_(setting.workers, Tally(setting.rows_kept)),
        tallied_(setting.workers) {}

  void take(Rows& rows) override {
    tallies_[rows.worker].count(rows.select(rows.evaluator.truths(*predicate_.holds), filter_), rows);
    if (!predicate_.tally) return;
    const uint8_t* counted = rows.evaluator.truths(*predicate_.tally);
    if (std::memchr(counted, kTrue, rows.size) != nullptr)
      tallied_[rows.worker] += count_bytes(rows.select(counted, filter_), rows.size, kTrue);
  }

  void finish(Metric& out) override {
    for (const Tally& tally : tallies_) tally.add_to(out);
    out.own = Tallied{std::reduce(tallied_.begin(), tallied_.end())};
  }

 private:
  const Predicate& predicate_;
  ExprPtr filter_;
  // One for each worker.
  std::vector<Tally> tallies_;
  std::vector<uint64_t> tallied_;
};

}  // namespace

std::unique_ptr<Job> job_for(const Predicate& predicate, const ExprPtr& filter, const JobSetting& setting) {
  return std::make_unique<PredicateJob>(predicate, filter, setting);
}

}  // namespace sluice
