#include "exec/native/groups/grouped_rows.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace sluice {
namespace {

/// Past this, counting in a thread's own groups waits on memory for longer than deferring the rows takes.
constexpr uint64_t kCacheBytes = 16 << 20;

bool keeps_values(const Measure& measure) {
  const auto* aggregate = measure.as<Aggregate>();
  return aggregate != nullptr && aggregate->statistic->keeps_values;
}

bool may_find_failures_late(const Measure& measure) { return !measure.is<Aggregate>() && !measure.is<Predicate>(); }

std::unique_ptr<Job> job_of_part(const Measure& measure, const JobSetting& setting) {
  // The figures are those of the groups, so of the whole table only the counts are wanted.
  if (const auto* aggregate = measure.as<Aggregate>())
    return job_for(Aggregate{&count_statistic(), aggregate->value}, measure.filter, setting);
  return job_of_kind(measure, setting);
}

}  // namespace

GroupedRows::GroupedRows(const GroupKeys& keys, const std::vector<MeasureToTake>& measures, uint64_t quota) {
  for (auto [measure, setting] : measures) {
    if (may_find_failures_late(*measure)) setting.rows_kept = KeptRows::kAll;
    parts_.push_back({measure, job_of_part(*measure, setting), {.failed_rows = KeptRows(setting.rows_kept)}});
  }
  const uint64_t most_groups = std::min(quota, kCacheBytes) / bytes_for_group(parts_.size());
  for (unsigned worker = 0; worker < measures[0].setting.workers; ++worker) {
    Share& share = shares_.emplace_back(keys, most_groups, quota);
    share.outcomes.resize(parts_.size());
    for (const Part& part : parts_) share.counts.emplace_back(*part.measure, quota);
  }
}

bool GroupedRows::must_defer_all_rows() const {
  return std::ranges::any_of(
      parts_, [](const Part& part) { return part.job->finds_failures_late() || keeps_values(*part.measure); });
}

std::vector<MeasuredColumn> GroupedRows::measure(Rows& rows, Share& share) {
  std::vector<MeasuredColumn> columns;
  rows.unreadable_groups = share.numbering.start(rows);
  for (size_t i = 0; i < parts_.size(); ++i) {
    const Measure& measure = *parts_[i].measure;
    const uint8_t* outcomes = parts_[i].job->take(rows);
    if (outcomes == nullptr) outcomes = rows.select(nullptr, nullptr);
    uint8_t* kept = share.outcomes[i].room(rows.size);
    std::memcpy(kept, outcomes, rows.size);
    columns.push_back({kept, GroupCounts::needs_values(measure) ? &rows.evaluator.values(*measure.value()) : nullptr});
  }
  rows.unreadable_groups = nullptr;
  return columns;
}

void GroupedRows::take(Rows& rows) {
  Share& share = shares_[rows.worker];
  GroupNumbering& numbering = share.numbering;
  const std::vector<MeasuredColumn> columns = measure(rows, share);
  if (share.is_swamped || must_defer_all_rows())
    return share.deferred.add(rows.first, {numbering.keys(rows), rows.size}, columns);

  const GroupNumbering::Numbered numbered = numbering.number(rows);
  const std::span<const GroupId> groups(numbered.groups, rows.size);
  if (!numbered.is_complete) {
    share.deferred.add(rows.first, {numbering.keys(rows), rows.size}, columns, numbered.groups);
    share.is_swamped = static_cast<size_t>(std::ranges::count(groups, kNoGroup)) > rows.size / 2;
    for (const Buffer<uint8_t>& outcomes : share.outcomes) {
      for (size_t row = 0; row < rows.size; ++row) outcomes[row] = groups[row] == kNoGroup ? kSkipped : outcomes[row];
    }
  }
  for (size_t i = 0; i < parts_.size(); ++i) {
    share.counts[i].grow_to(numbering.table().size());
    share.counts[i].add(
        {.groups = groups, .outcomes = columns[i].outcomes, .values = columns[i].values, .first = rows.first});
  }
}

void GroupedRows::finish() {
  for (Part& part : parts_) part.job->finish(part.metric);
  for (Share& share : shares_) share.numbering.sort_into_partitions();
}

uint64_t GroupedRows::size() const {
  uint64_t total = 0;
  for (const Share& share : shares_) {
    total += share.numbering.table().size();
    for (size_t partition = 0; partition < kPartitions; ++partition)
      total += share.deferred.partitions().entries(partition);
  }
  return total;
}

}  // namespace sluice
