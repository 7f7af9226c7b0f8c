#include "exec/native/groups/grouped_job.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <utility>

#include "base/memory.h"
#include "exec/native/groups/group_merger.h"
#include "sluice/error.h"

namespace sluice {
namespace {

std::vector<MeasureToTake> parts_of(const std::vector<MeasureToTake>& measures) {
  std::vector<MeasureToTake> parts;
  for (const auto& [measure, setting] : measures) {
    for (const Measure* part : measure->grouping->parts(*measure)) parts.push_back({part, setting});
  }
  return parts;
}

GroupKeys own_keys(const Grouping& grouping) {
  return {grouping.keys, grouping.other ? grouping.other->keys : std::vector<ExprPtr>()};
}

/// The work of some measures that have the same groups. One that reads another table is alone in it.
class GroupedWork {
 public:
  explicit GroupedWork(const std::vector<MeasureToTake>& measures)
      : resources_(measures[0].setting.resources),
        own_(own_keys(*measures[0].measure->grouping), parts_of(measures),
             measures[0].setting.key_quota * measures.size()) {
    size_t parts = 0;
    for (const MeasureToTake& each : measures) {
      groupings_.push_back(each.measure->grouping.get());
      first_parts_.push_back(parts);
      parts += 1 + groupings_.back()->alongside.size();
    }
    const Grouping& first = *groupings_[0];
    if (!first.other) return;
    const JobSetting& setting = measures[0].setting;
    of_other_ = first.measure_of_other();
    other_.emplace(GroupKeys{first.other->keys, first.keys}, std::vector<MeasureToTake>{{&of_other_, setting}},
                   setting.key_quota);
  }

  [[nodiscard]] GroupedRows& own_rows() { return own_; }
  /// Null unless that table falls into the groups.
  [[nodiscard]] GroupedRows* rows_of(const OtherTable& other) {
    return other_ && &other == &*groupings_[0]->other ? &*other_ : nullptr;
  }
  /// That of the measure itself, with no groups.
  [[nodiscard]] Job& job_of(size_t measure) const { return *own_.parts()[first_parts_[measure]].job; }

  /// Once for each measure. Throws Error, and the same for each.
  Metric finish(size_t measure) {
    if (outcomes_.empty() && !failure_) {
      try {
        review();
      } catch (const Error& error) {
        failure_ = error.what();
      }
    }
    if (failure_) throw Error(*failure_);
    Metric metric = own_.take_metric(first_parts_[measure]);
    metric.groups = outcomes_[measure];
    return metric;
  }

 private:
  void review() {
    constexpr uint64_t kLeastForThread = 1 << 20;
    own_.finish();
    std::vector<const GroupedRows*> tables = {&own_};
    if (other_) {
      other_->finish();
      tables.push_back(&*other_);
    }
    const uint64_t work = own_.size() + (other_ ? other_->size() : 0);
    // The scan was given most of the memory limit, and this is the rest.
    const uint64_t memory = resources_.memory_limit / 5;
    Resources resources = resources_;
    resources.threads =
        work < resources.batch_rows * 4 ? 1 : threads_within(memory, kLeastForThread, resources.threads);

    std::deque<GroupMerger> mergers;
    for (unsigned i = 0; i < resources.threads; ++i)
      mergers.emplace_back(groupings_, tables, memory / resources.threads);
    Heartbeat heartbeat(resources_, "");
    for_each_index(resources, kPartitions, [&](unsigned worker, size_t partition) {
      mergers[worker].review(partition);
      if (worker == 0) heartbeat.beat(work);
    });
    for (size_t i = 0; i < groupings_.size(); ++i) {
      GroupReview all(*groupings_[i]);
      for (GroupMerger& merger : mergers) all.merge(merger.take_review(i));
      outcomes_.push_back(std::make_shared<const GroupOutcome>(std::move(all).outcome()));
    }
  }

  const Resources& resources_;
  GroupedRows own_;
  Measure of_other_;
  std::optional<GroupedRows> other_;
  // For each measure.
  std::vector<const Grouping*> groupings_;
  std::vector<size_t> first_parts_;
  std::vector<std::shared_ptr<const GroupOutcome>> outcomes_;
  std::optional<std::string> failure_;
};

class GroupedJob : public Job {
 public:
  GroupedJob(std::shared_ptr<GroupedWork> work, size_t measure) : work_(std::move(work)), measure_(measure) {}

  const uint8_t* take(Rows& rows) override {
    const bool takes_for_all = measure_ == 0;
    if (takes_for_all) work_->own_rows().take(rows);
    return nullptr;
  }

  void take_other(Rows& rows, const OtherTable& other) override {
    if (GroupedRows* grouped = work_->rows_of(other)) {
      grouped->take(rows);
    } else {
      work_->job_of(measure_).take_other(rows, other);
    }
  }

  void other_is_complete(const OtherTable& other) override {
    if (work_->rows_of(other) == nullptr) work_->job_of(measure_).other_is_complete(other);
  }

  void finish(Metric& out) override {
    Metric metric = work_->finish(measure_);
    metric.null_words = std::move(out.null_words);
    out = std::move(metric);
  }

  void add_bad_values_to(ValueCounts& total) const override { work_->job_of(measure_).add_bad_values_to(total); }

 private:
  std::shared_ptr<GroupedWork> work_;
  size_t measure_;
};

/// Whether it needs only its own table, and can count each row as it comes.
bool can_share_work(const Measure& measure) {
  const auto* aggregate = measure.as<Aggregate>();
  const bool counts_at_once = aggregate != nullptr ? !aggregate->statistic->keeps_values : measure.is<Predicate>();
  return counts_at_once && measure.others().empty();
}

bool share_work(const Measure& one, const Measure& other) {
  return one.grouping->keys == other.grouping->keys && can_share_work(one) && can_share_work(other);
}

}  // namespace

std::vector<std::unique_ptr<Job>> grouped_jobs_for(const std::vector<MeasureToTake>& measures) {
  std::vector<std::unique_ptr<Job>> jobs(measures.size());
  for (size_t first = 0; first < measures.size(); ++first) {
    if (jobs[first]) continue;
    std::vector<size_t> positions;
    std::vector<MeasureToTake> together;
    for (size_t i = first; i < measures.size(); ++i) {
      if (i != first && !share_work(*measures[first].measure, *measures[i].measure)) continue;
      positions.push_back(i);
      together.push_back(measures[i]);
    }
    const auto work = std::make_shared<GroupedWork>(together);
    for (size_t i = 0; i < positions.size(); ++i) jobs[positions[i]] = std::make_unique<GroupedJob>(work, i);
  }
  return jobs;
}

}  // namespace sluice
