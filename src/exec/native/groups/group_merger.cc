#include "exec/native/groups/group_merger.h"

#include <algorithm>

#include "base/fail.h"

namespace sluice {
namespace {

/// However little memory there is, so that a partition is not read again for every few groups.
constexpr uint64_t kLeastGroups = 1024;

size_t count_parts(std::span<const GroupedRows* const> tables) {
  size_t parts = 0;
  for (const GroupedRows* table : tables) parts += table->parts().size();
  return parts;
}

std::span<GroupCounts> take_first(size_t count, std::span<GroupCounts>& rest) {
  const std::span<GroupCounts> first = rest.first(count);
  rest = rest.subspan(count);
  return first;
}

/// Only now is it known which of the rows that a job let pass do.
void mark_late_failures(const RowSet& failed, const RowId* ids, size_t count, uint8_t* outcomes) {
  const bool none_fail = failed.size() == 0;
  for (size_t row = 0; row < count; ++row) {
    if (outcomes[row] != kTrue && outcomes[row] != kFalse) continue;
    outcomes[row] = !none_fail && failed.contains(ids[row]) ? kFalse : kTrue;
  }
}

bool has_missing_part(const std::vector<Cell>& key) {
  return std::ranges::count(key, Cell::Kind::Missing, &Cell::kind) > 0;
}

}  // namespace

bool GroupMerger::Slice::holds(std::string_view key) const {
  // The lowest bits choose a slot, and the highest the partition.
  return divisor == 1 || (GroupTable::hash_of(key) >> 24) % divisor == remainder;
}

GroupMerger::GroupMerger(std::span<const Grouping* const> groupings, std::span<const GroupedRows* const> tables,
                         uint64_t memory)
    : groupings_(groupings),
      tables_(tables),
      memory_(memory),
      groups_(std::max(memory / 2 / bytes_for_group(count_parts(tables)), kLeastGroups)) {
  for (const Grouping* grouping : groupings) reviews_.emplace_back(*grouping);
  for (const GroupedRows* table : tables) {
    std::vector<bool> takes_values;
    for (const GroupedRows::Part& part : table->parts())
      takes_values.push_back(GroupCounts::needs_values(*part.measure));
    batches_.emplace_back(takes_values);
  }
}

void GroupMerger::review(size_t partition) { review(Slice{partition}); }

void GroupMerger::review(const Slice& slice) {
  if (gather(slice)) {
    std::span<GroupCounts> rest = counts_;
    for (size_t i = 0; i < groupings_.size(); ++i) judge_groups(i, take_first(groupings_[i]->count_metrics(), rest));
    return;
  }
  constexpr uint64_t kWays = 4;
  if (slice.divisor > UINT32_MAX / kWays) fail("the groups' keys are too long for the memory limit");
  for (uint64_t way = 0; way < kWays; ++way)
    review({slice.partition, slice.divisor * kWays, slice.remainder + way * slice.divisor});
}

bool GroupMerger::gather(const Slice& slice) {
  if (groups_.size() > 0) groups_.clear();
  counts_.clear();
  for (const GroupedRows* table : tables_) {
    for (const GroupedRows::Part& part : table->parts()) counts_.emplace_back(*part.measure, memory_ / 2);
  }
  std::span<GroupCounts> rest = counts_;
  for (size_t table = 0; table < tables_.size(); ++table) {
    const std::span<GroupCounts> counts = take_first(tables_[table]->parts().size(), rest);
    for (const GroupedRows::Share& share : tables_[table]->shares()) {
      if (!merge_counted(share, slice, counts) || !count_deferred(table, share, slice, counts)) return false;
    }
  }
  return true;
}

bool GroupMerger::merge_counted(const GroupedRows::Share& share, const Slice& slice, std::span<GroupCounts> counts) {
  const GroupNumbering& numbering = share.numbering;
  keys_.clear();
  theirs_.clear();
  for (const GroupId group : numbering.groups_in(slice.partition)) {
    const std::string_view key = numbering.table().key_of(group);
    if (!slice.holds(key)) continue;
    keys_.push_back(key);
    theirs_.push_back(group);
  }
  if (keys_.empty()) return true;
  ours_.resize(keys_.size());
  if (!groups_.number(keys_.data(), keys_.size(), ours_.data())) return false;
  for (size_t i = 0; i < counts.size(); ++i) {
    counts[i].grow_to(groups_.size());
    counts[i].merge(share.counts[i], theirs_, ours_);
  }
  return true;
}

bool GroupMerger::count_deferred(size_t table, const GroupedRows::Share& share, const Slice& slice,
                                 std::span<GroupCounts> counts) {
  DeferredBatch& batch = batches_[table];
  bool fits = true;
  share.deferred.partitions().each_run(slice.partition, run_, [&](std::span<char> run, bool lasts) {
    while (fits && !run.empty()) {
      run = batch.read(run);
      if (!run.empty() || !lasts) fits = count_batch(table, slice, counts);
    }
  });
  return fits && count_batch(table, slice, counts);
}

bool GroupMerger::count_batch(size_t table, const Slice& slice, std::span<GroupCounts> counts) {
  DeferredBatch& batch = batches_[table];
  if (slice.divisor > 1) batch.keep_only([&slice](std::string_view key) { return slice.holds(key); });
  const size_t size = batch.size();
  if (size == 0) return true;
  batch.clear();
  ours_.resize(size);
  if (!groups_.number(batch.keys(), size, ours_.data())) return false;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (const RowSet* failed = tables_[table]->parts()[i].late_failures())
      mark_late_failures(*failed, batch.ids(), size, batch.outcomes(i));
    const Vector values = batch.values(i);
    counts[i].grow_to(groups_.size());
    counts[i].add({.groups = ours_, .outcomes = batch.outcomes(i), .values = &values, .ids = batch.ids()});
  }
  return true;
}

void GroupMerger::judge_groups(size_t grouping, std::span<GroupCounts> counts) {
  const Grouping& by = *groupings_[grouping];
  for (GroupCounts& each : counts) each.grow_to(groups_.size());
  std::vector<Metric> metrics(counts.size());
  GroupId group = 0;
  const std::function<std::vector<Cell>()> key = [&] { return decode_key(groups_.key_of(group), by.keys); };
  for (; group < groups_.size(); ++group) {
    for (size_t i = 0; i < counts.size(); ++i) counts[i].read(group, metrics[i]);
    const bool is_only_listed = by.other_lists_groups && metrics[0].selected() == 0;
    // A key that cannot be read is a missing one here, and must still fail.
    if (is_only_listed && metrics.back().unreadable == 0 && has_missing_part(key())) continue;
    reviews_[grouping].add(metrics, key, counts[0].first_failed(group));
  }
}

}  // namespace sluice
