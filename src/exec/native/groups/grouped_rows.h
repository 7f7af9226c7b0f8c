#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "exec/native/groups/deferred_rows.h"
#include "exec/native/groups/group_counts.h"
#include "exec/native/groups/group_numbering.h"

namespace sluice {

/// Roughly the memory that one group takes in a table, with the counts of so many measures.
inline uint64_t bytes_for_group(size_t measures) { return 96 + 96 * measures; }

/// A measure that is to have a job.
struct MeasureToTake {
  const Measure* measure;
  JobSetting setting;
};

/// The rows of one table, as some measures of it see them, gathered by group during a scan.
class GroupedRows {
 public:
  /// One of the measures. Its own job says what becomes of each row.
  struct Part {
    const Measure* measure;
    std::unique_ptr<Job> job;
    /// Of the whole table, after finish().
    Metric metric;

    /// After finish(): all the rows that fail, if its job found some only then. Else null.
    [[nodiscard]] const RowSet* late_failures() const {
      return job->finds_failures_late() ? metric.failed_rows.all() : nullptr;
    }
  };

  /// What one thread has gathered.
  struct alignas(64) Share {
    Share(const GroupKeys& keys, uint64_t most_groups, uint64_t quota)
        : numbering(keys, most_groups), deferred(quota) {}

    GroupNumbering numbering;
    /// For each part, by those numbers.
    std::vector<GroupCounts> counts;
    DeferredRows deferred;
    /// Whether most rows turn out to be of groups that it has no room for, so that it no longer looks.
    bool is_swamped = false;
    std::vector<Buffer<uint8_t>> outcomes;
  };

  /// The measures must outlive it. One thread may fill `quota` with groups, and again with deferred rows.
  GroupedRows(const GroupKeys& keys, const std::vector<MeasureToTake>& measures, uint64_t quota);

  void take(Rows& rows);
  void finish();

  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
  [[nodiscard]] Metric take_metric(size_t part) { return std::move(parts_[part].metric); }
  [[nodiscard]] const std::deque<Share>& shares() const { return shares_; }
  /// The groups that the threads have counted in, and the rows that they have deferred.
  [[nodiscard]] uint64_t size() const;

 private:
  [[nodiscard]] bool must_defer_all_rows() const;
  /// Each outcome lies in the share, where it may be changed.
  std::vector<MeasuredColumn> measure(Rows& rows, Share& share);

  std::vector<Part> parts_;
  std::deque<Share> shares_;
};

}  // namespace sluice
