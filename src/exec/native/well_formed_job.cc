#include "base/assert.h"
#include "exec/native/job.h"

namespace sluice {
namespace {

class WellFormedJob : public Job {
 public:
  explicit WellFormedJob(const JobSetting& setting) : tallies_(setting.workers, Tally(setting)) {}

  const uint8_t* take(Rows& rows) override {
    Tally& tally = tallies_[rows.worker];
    if (rows.malformed == nullptr && rows.excluded == nullptr) {
      tally.asserted += rows.size;
      return nullptr;
    }
    uint8_t* outcomes = rows.scratch.room(rows.size);
    for (size_t i = 0; i < rows.size; ++i) {
      outcomes[i] = rows.malformed != nullptr && rows.malformed[i] != 0 ? kFalse : kTrue;
      if (rows.excluded != nullptr && rows.excluded[i] != 0) outcomes[i] = kSkipped;
    }
    tally.count(outcomes, rows);
    return outcomes;
  }

  void finish(Metric& out) override {
    for (const Tally& tally : tallies_) tally.add_to(out);
  }

 private:
  std::vector<Tally> tallies_;
};

}  // namespace

std::unique_ptr<Job> job_for(const WellFormed& /*well_formed*/, const ExprPtr& filter, const JobSetting& setting) {
  // A malformed record has no fields for a filter to read.
  SLUICE_ASSERT(filter == nullptr);
  return std::make_unique<WellFormedJob>(setting);
}

}  // namespace sluice
