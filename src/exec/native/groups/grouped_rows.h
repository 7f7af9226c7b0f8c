#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "exec/native/groups/deferred_rows.h"
#include "exec/native/groups/group_counts.h"
#include "exec/native/groups/group_numbering.h"

namespace sluice {

/// The rows of one table, as some measures of it see them, gathered by group during a scan.
class GroupedRows {
 public:
  /// One of the measures. Its own job says what becomes of each row.
  struct Part {
    const Measure* measure;
    std::unique_ptr<Job> job;
    /// After finish(), if its job finds failures late: all the rows that fail.
    const RowSet* failed = nullptr;
  };

  /// What one thread has gathered.
  struct alignas(64) Share {
    explicit Share(uint64_t quota) : deferred(quota) {}

    /// For each part, by the thread's own numbers.
    std::vector<GroupCounts> counts;
    Partitions deferred;

    std::vector<Buffer<uint8_t>> outcomes;
    Buffer<char> entry;
  };

  /// The measures must outlive it.
  GroupedRows(const std::vector<const Measure*>& measures, std::shared_ptr<GroupNumberings> numberings,
              const JobSetting& setting);

  void take(Rows& rows);
  /// Finishes each part's job: the first into `first`.
  void finish(Metric& first);

  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
  [[nodiscard]] size_t threads() const { return shares_.size(); }
  [[nodiscard]] const Share& share(size_t thread) const { return shares_[thread]; }
  [[nodiscard]] GroupNumbering& numbering(size_t thread) const { return (*numberings_)[thread]; }

  /// Whether the threads count nothing during the scan.
  [[nodiscard]] bool defers_all_rows() const;

 private:
  /// Each outcome lies in the share, where it may be changed.
  std::vector<MeasuredColumn> measure(Rows& rows, Share& share);

  std::vector<Part> parts_;
  std::shared_ptr<GroupNumberings> numberings_;
  std::deque<Share> shares_;
  /// Of the parts after the first.
  std::deque<Metric> metrics_;
};

}  // namespace sluice
