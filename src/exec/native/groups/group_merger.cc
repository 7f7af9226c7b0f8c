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

GroupMerger::GroupMerger(const Grouping& grouping, std::span<const GroupedRows* const> tables, uint64_t memory)
    : grouping_(grouping),
      tables_(tables),
      memory_(memory),
      review_(grouping),
      groups_(std::max(memory / 2 / bytes_for_group(count_parts(tables)), kLeastGroups)),
      metrics_(count_parts(tables)) {
  for (const GroupedRows* table : tables) {
    std::vector<bool> takes_values;
    for (const GroupedRows::Part& part : table->parts())
      takes_values.push_back(GroupCounts::needs_values(*part.measure));
    batches_.emplace_back(takes_values);
  }
}

void GroupMerger::review(size_t partition) { review(Slice{partition}); }

void GroupMerger::review(const Slice& slice) {
  if (gather(slice)) return judge_groups();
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
  for (const GroupedRows* table : tables_) {
    const std::span<GroupCounts> counts = rest.first(table->parts().size());
    rest = rest.subspan(counts.size());
    for (size_t thread = 0; thread < table->threads(); ++thread) {
      if (!merge_counted(*table, thread, slice, counts) || !count_deferred(*table, thread, slice, counts)) return false;
    }
  }
  return true;
}

bool GroupMerger::merge_counted(const GroupedRows& table, size_t thread, const Slice& slice,
                                std::span<GroupCounts> counts) {
  if (table.defers_all_rows()) return true;
  const GroupNumbering& numbering = table.numbering(thread);
  keys_.clear();
  theirs_.clear();
  for (const GroupId group : numbering.groups_in(slice.partition)) {
    const std::string_view key = numbering.table().key_of(group);
    if (!slice.holds(key)) continue;
    __builtin_prefetch(key.data());
    keys_.push_back(key);
    theirs_.push_back(group);
  }
  if (keys_.empty()) return true;
  ours_.resize(keys_.size());
  if (!groups_.number(keys_.data(), keys_.size(), ours_.data())) return false;
  for (size_t i = 0; i < counts.size(); ++i) {
    counts[i].grow_to(groups_.size());
    counts[i].merge(table.share(thread).counts[i], theirs_, ours_);
  }
  return true;
}

bool GroupMerger::count_deferred(const GroupedRows& table, size_t thread, const Slice& slice,
                                 std::span<GroupCounts> counts) {
  DeferredBatch& batch = batches_[&table == tables_[0] ? 0 : 1];
  bool fits = true;
  table.share(thread).deferred.each_run(slice.partition, run_, [&](std::span<char> run, bool lasts) {
    for (char *at = run.data(), *end = at + run.size(); fits && at < end; at += Entry(at).size()) {
      __builtin_prefetch(at + 1024);
      if (slice.holds(batch.read(Entry(at)))) batch.keep();
      if (batch.size() == DeferredBatch::kMostRows) fits = count_batch(table, batch, counts);
    }
    if (fits && !lasts) fits = count_batch(table, batch, counts);
  });
  return fits && count_batch(table, batch, counts);
}

bool GroupMerger::count_batch(const GroupedRows& table, DeferredBatch& batch, std::span<GroupCounts> counts) {
  const size_t size = batch.size();
  if (size == 0) return true;
  batch.clear();
  ours_.resize(size);
  if (!groups_.number(batch.keys(), size, ours_.data())) return false;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (const RowSet* failed = table.parts()[i].failed)
      mark_late_failures(*failed, batch.ids(), size, batch.outcomes(i));
    const Vector values = batch.values(i);
    counts[i].grow_to(groups_.size());
    counts[i].add({.groups = ours_, .outcomes = batch.outcomes(i), .values = &values, .ids = batch.ids()});
  }
  return true;
}

void GroupMerger::judge_groups() {
  for (GroupCounts& counts : counts_) counts.grow_to(groups_.size());
  GroupId group = 0;
  const std::function<std::vector<Cell>()> key = [&] { return decode_key(groups_.key_of(group), grouping_.keys); };
  for (; group < groups_.size(); ++group) {
    for (size_t i = 0; i < counts_.size(); ++i) counts_[i].read(group, metrics_[i]);
    const bool is_only_listed = grouping_.other_lists_groups && metrics_[0].selected() == 0;
    // A key that cannot be read is a missing one here, and must still fail.
    if (is_only_listed && metrics_.back().unreadable == 0 && has_missing_part(key())) continue;
    review_.add(metrics_, key, counts_[0].first_failed(group));
  }
}

}  // namespace sluice
