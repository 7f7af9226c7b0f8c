#include "exec/native/groups/grouped_job.h"

#include <algorithm>
#include <deque>
#include <optional>

#include "base/memory.h"
#include "exec/native/groups/group_merger.h"

namespace sluice {
namespace {

class GroupedJob : public Job {
 public:
  GroupedJob(const Measure& measure, const JobSetting& setting, SharedNumberings& numberings)
      : grouping_(*measure.grouping),
        resources_(setting.resources),
        own_(grouping_.parts(measure), numberings.for_keys(own_keys(setting), setting.workers), setting) {
    if (!grouping_.other) return;
    of_other_ = grouping_.measure_of_other();
    const GroupKeys keys{grouping_.other->keys, grouping_.keys, setting.key_quota / bytes_for_group(1)};
    other_.emplace(std::vector<const Measure*>{&of_other_}, numberings.for_keys(keys, setting.workers), setting);
  }

  const uint8_t* take(Rows& rows) override {
    own_.take(rows);
    return nullptr;
  }

  void take_other(Rows& rows, const OtherTable& other) override {
    if (is_grouped(other)) {
      other_->take(rows);
    } else {
      first_job().take_other(rows, other);
    }
  }

  void other_is_complete(const OtherTable& other) override {
    if (!is_grouped(other)) first_job().other_is_complete(other);
  }

  void finish(Metric& out) override {
    own_.finish(out);
    std::vector<const GroupedRows*> tables = {&own_};
    Metric of_other;
    if (other_) {
      other_->finish(of_other);
      tables.push_back(&*other_);
    }
    out.groups = std::make_shared<const GroupOutcome>(review(tables).outcome());
  }

  void add_bad_values_to(ValueCounts& total) const override { first_job().add_bad_values_to(total); }

 private:
  [[nodiscard]] GroupKeys own_keys(const JobSetting& setting) const {
    return {grouping_.keys, grouping_.other ? grouping_.other->keys : std::vector<ExprPtr>(),
            setting.key_quota / bytes_for_group(1 + grouping_.alongside.size())};
  }

  [[nodiscard]] bool is_grouped(const OtherTable& other) const { return other_ && &other == &*grouping_.other; }
  [[nodiscard]] Job& first_job() const { return *own_.parts().front().job; }

  /// The counted groups and the deferred rows.
  static uint64_t work_in(const GroupedRows& table) {
    uint64_t work = 0;
    for (size_t thread = 0; thread < table.threads(); ++thread) {
      work += table.numbering(thread).table().size();
      for (size_t partition = 0; partition < kPartitions; ++partition)
        work += table.share(thread).deferred.entries(partition);
    }
    return work;
  }

  [[nodiscard]] GroupReview review(const std::vector<const GroupedRows*>& tables) const {
    constexpr uint64_t kLeastForThread = 1 << 20;
    uint64_t work = 0;
    for (const GroupedRows* table : tables) work += work_in(*table);
    // The scan was given most of the memory limit, and this is the rest.
    const uint64_t memory = resources_.memory_limit / 5;
    Resources resources = resources_;
    resources.threads =
        work < resources.batch_rows * 4 ? 1 : threads_within(memory, kLeastForThread, resources.threads);

    for (const GroupedRows* table : tables) {
      for_each_index(resources, table->threads(),
                     [&](unsigned, size_t thread) { table->numbering(thread).sort_into_partitions(); });
    }
    std::deque<GroupMerger> mergers;
    for (unsigned i = 0; i < resources.threads; ++i)
      mergers.emplace_back(grouping_, tables, memory / resources.threads);
    Heartbeat heartbeat(resources_, "");
    for_each_index(resources, kPartitions, [&](unsigned worker, size_t partition) {
      mergers[worker].review(partition);
      if (worker == 0) heartbeat.beat(work);
    });
    GroupReview all(grouping_);
    for (GroupMerger& merger : mergers) all.merge(merger.take_review());
    return all;
  }

  const Grouping& grouping_;
  const Resources& resources_;
  GroupedRows own_;
  Measure of_other_;
  std::optional<GroupedRows> other_;
};

}  // namespace

std::unique_ptr<Job> grouped_job_for(const Measure& measure, const JobSetting& setting, SharedNumberings& numberings) {
  return std::make_unique<GroupedJob>(measure, setting, numberings);
}

}  // namespace sluice
