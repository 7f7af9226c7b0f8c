#include "exec/native/job.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "exec/native/list_guard.h"

namespace sluice {
namespace {

class PredicateJob : public Job {
 public:
  PredicateJob(const Measure& measure, const JobSetting& setting)
      : measure_(measure), tallies_(setting.workers, Tally(setting.rows_kept)), tallied_(setting.workers) {}

  void take(Rows& rows) override {
    Tally& tally = tallies_[rows.worker];
    if (measure_.is<WellFormed>()) return take_well_formed(rows, tally);
    const auto& predicate = std::get<Predicate>(measure_.kind);
    tally.count(rows.select(rows.evaluator.truths(*predicate.holds), measure_.filter), rows);
    if (!predicate.tally) return;
    const uint8_t* counted = rows.evaluator.truths(*predicate.tally);
    if (std::memchr(counted, kTrue, rows.size) != nullptr)
      tallied_[rows.worker] += count_bytes(rows.select(counted, measure_.filter), rows.size, kTrue);
  }

  void finish(Metric& out) override {
    for (const Tally& tally : tallies_) tally.add_to(out);
    if (measure_.is<Predicate>()) out.own = Tallied{std::reduce(tallied_.begin(), tallied_.end())};
  }

 private:
  static void take_well_formed(Rows& rows, Tally& tally) {
    if (rows.malformed == nullptr && rows.excluded == nullptr) {
      tally.counts.asserted += rows.size;
      return;
    }
    uint8_t* outcomes = rows.scratch.room(rows.size);
    for (size_t i = 0; i < rows.size; ++i) {
      outcomes[i] = rows.malformed != nullptr && rows.malformed[i] != 0 ? kFalse : kTrue;
      if (rows.excluded != nullptr && rows.excluded[i] != 0) outcomes[i] = kSkipped;
    }
    tally.count(outcomes, rows);
  }

  const Measure& measure_;
  std::vector<Tally> tallies_;
  std::vector<uint64_t> tallied_;
};

}  // namespace

const uint8_t* Rows::select(const uint8_t* truths, const ExprPtr& filter) {
  if (truths != nullptr && !filter && malformed == nullptr && excluded == nullptr) return truths;
  const size_t count = size;
  const uint8_t* __restrict wanted = filter ? evaluator.truths(*filter) : nullptr;
  uint8_t* __restrict out = selected_.room(count);
  if (truths != nullptr) {
    std::memcpy(out, truths, count);
  } else {
    std::memset(out, kTrue, count);
  }
  if (wanted != nullptr) {
    for (size_t i = 0; i < count; ++i) {
      const uint8_t otherwise = wanted[i] == kUndecidable ? uint8_t{kUndecidable} : kSkipped;
      out[i] = wanted[i] == kTrue ? out[i] : otherwise;
    }
  }
  for (const uint8_t* __restrict absent : {malformed, excluded}) {
    for (size_t i = 0; absent != nullptr && i < count; ++i) out[i] = absent[i] != 0 ? kSkipped : out[i];
  }
  return out;
}

void Tally::count(const uint8_t* outcomes, const Rows& rows) {
  const size_t passed = count_bytes(outcomes, rows.size, kTrue);
  counts.asserted += passed;
  if (passed == rows.size) return;
  const size_t unreadable = count_bytes(outcomes, rows.size, kUndecidable);
  const size_t failed = count_bytes(outcomes, rows.size, kFalse) + unreadable;
  counts.missing += count_bytes(outcomes, rows.size, kUnknown);
  counts.asserted += failed;
  counts.failed += failed;
  counts.unreadable += unreadable;
  if (unreadable > 0) {
    const RowId row = rows.first + (std::find(outcomes, outcomes + rows.size, kUndecidable) - outcomes);
    counts.first_unreadable = std::min(row, counts.first_unreadable.value_or(row));
  }
  if (failed > unreadable) counts.failed_rows.add_marked(rows.first, rows.size, outcomes, kFalse);
  if (unreadable > 0) counts.failed_rows.add_marked(rows.first, rows.size, outcomes, kUndecidable);
}

void Tally::add_to(Metric& total) const {
  total.asserted += counts.asserted;
  total.failed += counts.failed;
  total.missing += counts.missing;
  total.unreadable += counts.unreadable;
  total.failed_rows.merge(counts.failed_rows);
  if (const auto row = counts.first_unreadable)
    total.first_unreadable = std::min(*row, total.first_unreadable.value_or(*row));
}

std::unique_ptr<Job> predicate_job(const Measure& measure, const JobSetting& setting) {
  return guard_against_lists(std::make_unique<PredicateJob>(measure, setting), measure);
}

}  // namespace sluice
