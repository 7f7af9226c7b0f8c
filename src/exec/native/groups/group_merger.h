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
  /// `tables` are the measure's own and then the other, if there is one. All must outlive it.
  GroupMerger(const Grouping& grouping, std::span<const GroupedRows* const> tables, uint64_t memory);

  void review(size_t partition);
  [[nodiscard]] GroupReview take_review() { return std::move(review_); }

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
  bool merge_counted(const GroupedRows& table, size_t thread, const Slice& slice, std::span<GroupCounts> counts);
  bool count_deferred(const GroupedRows& table, size_t thread, const Slice& slice, std::span<GroupCounts> counts);
  bool count_batch(const GroupedRows& table, DeferredBatch& batch, std::span<GroupCounts> counts);
  void judge_groups();

  const Grouping& grouping_;
  std::span<const GroupedRows* const> tables_;
  uint64_t memory_;
  GroupReview review_;

  GroupTable groups_;
  /// For each part of each table.
  std::vector<GroupCounts> counts_;
  std::vector<Metric> metrics_;
  /// For each table.
  std::vector<DeferredBatch> batches_;

  std::vector<std::string_view> keys_;
  std::vector<GroupId> theirs_;
  std::vector<GroupId> ours_;
  Buffer<char> run_;
};

/// Roughly the memory that one group takes in a table, with the counts of so many measures.
inline uint64_t bytes_for_group(size_t measures) { return 96 + 96 * measures; }

}  // namespace sluice
