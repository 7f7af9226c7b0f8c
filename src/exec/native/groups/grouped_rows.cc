#include "exec/native/groups/grouped_rows.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace sluice {
namespace {

bool keeps_values(const Measure& measure) {
  const auto* aggregate = measure.as<Aggregate>();
  return aggregate != nullptr && aggregate->statistic->keeps_values;
}

bool may_find_failures_late(const Measure& measure) { return !measure.is<Aggregate>() && !measure.is<Predicate>(); }

std::unique_ptr<Job> job_of_part(const Measure& measure, JobSetting setting) {
  // The figures are those of the groups, so of the whole table only the counts are wanted.
  if (const auto* aggregate = measure.as<Aggregate>())
    return job_for(Aggregate{&count_statistic(), aggregate->value}, measure.filter, setting);
  if (may_find_failures_late(measure)) setting.rows_kept = KeptRows::kAll;
  return job_of_kind(measure, setting);
}

}  // namespace

GroupedRows::GroupedRows(const std::vector<const Measure*>& measures, std::shared_ptr<GroupNumberings> numberings,
                         const JobSetting& setting)
    : numberings_(std::move(numberings)) {
  for (const Measure* measure : measures) {
    parts_.push_back({measure, job_of_part(*measure, setting)});
    if (parts_.size() > 1) metrics_.push_back({.failed_rows = KeptRows(setting.rows_kept)});
  }
  for (unsigned worker = 0; worker < setting.workers; ++worker) {
    Share& share = shares_.emplace_back(setting.key_quota);
    share.outcomes.resize(parts_.size());
    for (const Measure* measure : measures) share.counts.emplace_back(*measure, setting.key_quota);
  }
}

bool GroupedRows::defers_all_rows() const {
  return std::ranges::any_of(
      parts_, [](const Part& part) { return part.job->finds_failures_late() || keeps_values(*part.measure); });
}

std::vector<MeasuredColumn> GroupedRows::measure(Rows& rows, Share& share) {
  std::vector<MeasuredColumn> columns;
  rows.unreadable_groups = numbering(rows.worker).unreadable(rows);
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
  GroupNumbering& groups = numbering(rows.worker);
  const std::vector<MeasuredColumn> columns = measure(rows, share);
  share.deferred.spill_if_full();
  if (defers_all_rows()) {
    const std::string_view* keys = groups.keys(rows);
    for (size_t row = 0; row < rows.size; ++row)
      defer_row(row, rows.first + row, keys[row], columns, share.entry, share.deferred);
    return;
  }

  const GroupNumbering::Numbered numbered = groups.number(rows);
  if (!numbered.is_complete) {
    const std::string_view* keys = groups.keys(rows);
    for (size_t row = 0; row < rows.size; ++row) {
      if (numbered.groups[row] != kNoGroup) continue;
      defer_row(row, rows.first + row, keys[row], columns, share.entry, share.deferred);
      for (const Buffer<uint8_t>& outcomes : share.outcomes) outcomes[row] = kSkipped;
    }
  }
  for (size_t i = 0; i < parts_.size(); ++i) {
    share.counts[i].grow_to(groups.table().size());
    share.counts[i].add({.groups = {numbered.groups, rows.size},
                         .outcomes = columns[i].outcomes,
                         .values = columns[i].values,
                         .first = rows.first});
  }
}

void GroupedRows::finish(Metric& first) {
  for (size_t i = 0; i < parts_.size(); ++i) {
    Part& part = parts_[i];
    Metric& metric = i == 0 ? first : metrics_[i - 1];
    if (may_find_failures_late(*part.measure)) metric.failed_rows = KeptRows(KeptRows::kAll);
    part.job->finish(metric);
    if (part.job->finds_failures_late()) part.failed = metric.failed_rows.all();
  }
  // Another measure may have numbered groups that these never counted a row in.
  for (size_t thread = 0; thread < shares_.size(); ++thread) {
    for (GroupCounts& counts : shares_[thread].counts) counts.grow_to(numbering(thread).table().size());
  }
}

}  // namespace sluice
