#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "exec/native/groups/grouped_rows.h"
#include "measure/grouping.h"

namespace sluice {

/// Brings together what all threads found of the groups in one partition, and has each judged. One for each thread.
class GroupMerger {
 public:
  /// `tables` are the measures' own and then the other, if there is one. Between them, they have the parts of each of
  /// the `groupings` in turn. All must outlive it.
  GroupMerger(std::span<const Grouping* const> groupings, std::span<const GroupedRows* const> tables, uint64_t memory);

  void review(size_t partition);
  [[nodiscard]] GroupReview take_review(size_t grouping) { return std::move(reviews_[grouping]); }

 private:
  /// The keys of a partition whose hashes have this remainder.
  struct Slice {
    size_t partition;
    uint64_t divisor = 1;
    uint64_t remainder = 0;

    [[nodiscard]] bool holds(std::string_view key) const;
  };

  void review(const Slice& slice);
  // Each returns false if the slice has too many groups.
  bool gather(const Slice& slice);
  bool merge_counted(const GroupedRows::Share& share, const Slice& slice, std::span<GroupCounts> counts);
  bool count_deferred(size_t table, const GroupedRows::Share& share, const Slice& slice, std::span<GroupCounts> counts);
  bool count_batch(size_t table, const Slice& slice, std::span<GroupCounts> counts);
  void judge_groups(size_t grouping, std::span<GroupCounts> counts);

  std::span<const Grouping* const> groupings_;
  std::span<const GroupedRows* const> tables_;
  uint64_t memory_;
  /// For each grouping.
  std::vector<GroupReview> reviews_;

  GroupTable groups_;
  /// For each part of each table.
  std::vector<GroupCounts> counts_;
  /// For each table.
  std::vector<DeferredBatch> batches_;

  std::vector<std::string_view> keys_;
  std::vector<GroupId> theirs_;
  std::vector<GroupId> ours_;
  Buffer<char> run_;
};

}  // namespace sluice
