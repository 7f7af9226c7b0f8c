// The native executor's work on one measure.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "exec/native/value_counts.h"
#include "expr/evaluator.h"
#include "measure/measure.h"
#include "measure/metric.h"

namespace sluice {

/// Beside a Truth: a row that the filter leaves out, or that is not there to be checked.
inline constexpr uint8_t kSkipped = 4;

/// One batch, as one thread's jobs see it.
struct Rows {
  Evaluator evaluator;
  unsigned worker = 0;
  RowId first = 0;
  size_t size = 0;
  /// As the source gave them, by Expr::column.
  const Vector* columns = nullptr;
  /// 1 for each such row, or null if there are none.
  const uint8_t* malformed = nullptr;
  const uint8_t* excluded = nullptr;
  /// While a grouped measure takes the batch: 1 for each row whose group cannot be read, or null if there are none.
  const uint8_t* unreadable_groups = nullptr;

  /// `truths` (all true if null) with kSkipped for the rows that are not selected, and kUndecidable where the filter
  /// is. It lasts until the next call.
  const uint8_t* select(const uint8_t* truths, const ExprPtr& filter);

  Buffer<uint8_t> scratch;

 private:
  Buffer<uint8_t> selected_;
};

struct JobSetting {
  const Resources& resources;
  /// The most threads that any scan uses.
  unsigned workers;
  size_t rows_kept;
  /// The memory that one thread may fill with one set of keys.
  uint64_t key_quota;
  /// For a ValueCounts. It is 0 if the measure's bad values are not wanted.
  size_t room_for_values = 0;
};

/// One thread's counts. It has a cache line to itself.
struct alignas(64) Tally {
  explicit Tally(const JobSetting& setting) : failed_rows(setting.rows_kept), bad_values(setting.room_for_values) {}

  /// Counts the outcomes that Rows::select() gave.
  void count(const uint8_t* outcomes, const Rows& rows);
  /// Notes a row that is found to fail by its key, but leaves `failed` alone.
  void note_failure(RowId row, std::string_view key) {
    failed_rows.add(row);
    add_to_part_of(row, 1);
    bad_values.add(key, 1);
  }
  void add_to_part_of(RowId row, uint64_t failures) {
    const size_t part = part_of(row);
    if (part >= failed_by_part.size()) failed_by_part.resize(part + 1);
    failed_by_part[part] += failures;
  }
  /// All but its bad values.
  void add_to(Metric& total) const;

  // As in a Metric.
  uint64_t asserted = 0;
  uint64_t failed = 0;
  uint64_t missing = 0;
  uint64_t unreadable = 0;
  std::optional<RowId> first_unreadable;
  RowCollector failed_rows;
  std::vector<uint64_t> failed_by_part;
  ValueCounts bad_values;
};

class Job {
 public:
  virtual ~Job() = default;
  /// Called by many threads, each with its own Rows::worker. Returns each row's outcome, as Rows::select() gives it,
  /// which is how groups are counted. A job that is never wrapped in a grouped one may return null.
  virtual const uint8_t* take(Rows& rows) = 0;
  /// The same, with the rows of one of Measure::others().
  virtual void take_other(Rows& /*rows*/, const OtherTable& /*other*/) {}
  /// That table has been scanned, and the job's own has not.
  virtual void other_is_complete(const OtherTable& /*other*/) {}
  /// Whether finish() may fail a row that take() let pass. It does not change during the scan of the job's own table.
  [[nodiscard]] virtual bool finds_failures_late() const { return false; }
  virtual void finish(Metric& out) = 0;
  /// After finish().
  virtual void add_bad_values_to(ValueCounts& /*total*/) const {}
};

/// The job for its kind, whether it has groups or not. A Query has none.
std::unique_ptr<Job> job_of_kind(const Measure& measure, const JobSetting& setting);

// Each is in a file of its own. The measure must outlive its job.
std::unique_ptr<Job> job_for(const Predicate& predicate, const ExprPtr& filter, const JobSetting& setting);
std::unique_ptr<Job> job_for(const Uniqueness& uniqueness, const ExprPtr& filter, const JobSetting& setting);
std::unique_ptr<Job> job_for(const Lookup& lookup, const ExprPtr& filter, const JobSetting& setting);
std::unique_ptr<Job> job_for(const Aggregate& aggregate, const ExprPtr& filter, const JobSetting& setting);
std::unique_ptr<Job> job_for(const Sequence& sequence, const ExprPtr& filter, const JobSetting& setting);
std::unique_ptr<Job> job_for(const Match& match, const ExprPtr& filter, const JobSetting& setting);
std::unique_ptr<Job> job_for(const WellFormed& well_formed, const ExprPtr& filter, const JobSetting& setting);

}  // namespace sluice
